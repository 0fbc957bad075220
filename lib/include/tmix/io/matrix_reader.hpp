#pragma once

#include <memory>

#include "tmix/io/text_file.hpp"

namespace tmix {

class Source;

enum class MatrixLayout { detect, grid, triples };

struct MatrixOptions {
  /// Divide each row by its sum, whatever that is.
  bool normalize = false;
  /// The file has a column, not a row, for each state that is left.
  bool transpose = false;
  /// Of delimited text. Only a file of three columns can be either.
  MatrixLayout layout = MatrixLayout::detect;
};

/// Reads a transition matrix from delimited text, Matrix Market, NumPy, PRISM or DOT.
///
/// A row within 1e-12 of summing to 1 is accepted. Rows that miss by no more than the rounding of
/// their digits or of single precision, and at most 0.02, are rescaled. A matrix whose columns sum
/// to 1 instead is transposed. Both give a notice. Anything else throws InputError, naming the row
/// and the remedy. Entries become fractions only when an analysis asks for them.
std::shared_ptr<const Source> read_matrix(const TextFile& file, const MatrixOptions& options = {});

}  // namespace tmix
