#pragma once

#include <set>

#include "io/pictures/ruler.hpp"
#include "io/pictures/svg.hpp"

namespace tmix {

/// The rectangle of a panel, with its axes.
struct Frame {
  Position top_left;
  double width;
  double height;
  Ruler x;
  Ruler y;

  /// Of the places that the rulers give.
  Position at(double across, double up) const {
    return top_left + Position(across * width, (1 - up) * height);
  }
};

/// How a value appears. The class of its element in the SVG has the same name.
enum class Mark { exact, interval, upper_bound, lower_bound, sample, unknown, infinite, off_scale };

/// Adds to `seen` the marks that it used.
void draw_series(Svg& svg, const Frame& frame, const Series& series, std::set<Mark>& seen);

/// The series' line and marker, for a legend.
void draw_key(Svg& svg, Position centre, const Series& series);

/// The sentence that explains a mark to the reader, if it needs one.
std::string_view explanation(Mark mark);

}  // namespace tmix
