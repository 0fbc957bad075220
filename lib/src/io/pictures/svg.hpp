#pragma once

#include <complex>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace tmix {

/// In pixels, to the right and down.
using Position = std::complex<double>;

/// For the content of an element of XML or HTML. What XML cannot hold is dropped or made a space.
std::string escape_xml(std::string_view text);

/// Cut in the middle, if it has more characters than `most`.
std::string shortened(std::string_view text, std::size_t most);

/// Eight that readers with any common colour blindness tell apart, and then the same again.
std::string_view palette_colour(std::size_t number);

struct Pen {
  std::string_view stroke = "#000";
  double width = 1;
  std::string_view fill = "none";
  std::string_view dashes = {};
};

struct Font {
  double size = 12;
  /// start, middle or end.
  std::string_view anchor = "middle";
  std::string_view colour = "#000";
  /// Clockwise, in degrees.
  double angle = 0;
  /// Sets `_{…}` and `^{…}` as sub- and superscripts. Never for a user's text.
  bool formula = false;

  /// An estimate, since the viewer chooses the typeface.
  double width(std::string_view text) const;
};

/// A drawing on white, which grows to hold all that is drawn. Looks are attributes, which every
/// editor and converter understands. A `kind` becomes the element's class.
class Svg {
 public:
  void line(const std::vector<Position>& points, const Pen& pen, std::string_view kind = {});
  void polygon(const std::vector<Position>& points, const Pen& pen, std::string_view kind = {});
  /// A cubic Bézier curve.
  void curve(Position from, Position pull, Position last_pull, Position to, const Pen& pen);
  void circle(Position centre, double radius, const Pen& pen, std::string_view kind = {});
  void box(Position centre, double width, double height, double corner, const Pen& pen,
           std::string_view kind = {});
  /// `at` is half way up the letters.
  void text(Position at, std::string_view text, const Font& font = {});
  /// Wrapped to the width of the drawing, and put above or below it.
  void title(std::string_view text);
  void note(std::string_view text);

  Position top_left() const { return {left_, top_}; }
  Position bottom_right() const { return {right_, bottom_}; }

  void write(std::ostream& out) const;

 private:
  void cover(Position centre, double half_width = 0, double half_height = 0);
  void shape(std::string_view start, const Pen& pen, std::string_view kind);
  std::string listed(const std::vector<Position>& points);
  std::vector<std::string> wrapped(std::string_view text, const Font& font) const;

  std::string body_;
  std::string title_;
  double left_ = HUGE_VAL, top_ = HUGE_VAL, right_ = -HUGE_VAL, bottom_ = -HUGE_VAL;
};

}  // namespace tmix
