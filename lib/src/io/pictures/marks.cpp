#include "io/pictures/marks.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <tuple>

namespace tmix {
namespace {

constexpr double line_width = 1.5;
constexpr double marker_radius = 3;
/// A longer line has no markers on its exact values.
constexpr std::size_t most_markers = 60;

Mark mark_of(const Span& span, const Ruler& ruler, double length) {
  if (span.value && isinf(*span.value)) return Mark::infinite;
  if (!isfinite(span.low) && !isfinite(span.high)) return Mark::unknown;
  if (!ruler.holds(span.high)) return ruler.holds(span.low) ? Mark::lower_bound : Mark::off_scale;
  if (!ruler.holds(span.low)) return Mark::upper_bound;
  const double extent = (ruler.place(span.high) - ruler.place(span.low)) * length;
  return span.open || extent > line_width ? Mark::interval : Mark::exact;
}

Pen pen_of(const Series& series) {
  constexpr std::array<std::string_view, 3> dashes = {"", "9 2 2 2", "10 3"};
  return {.stroke = palette_colour(series.look),
          .width = line_width,
          .dashes = series.stroke == Stroke::dashed ? "5 3" : dashes.at(series.look / 8 % 3)};
}

void draw_marker(Svg& svg, Position at, Mark mark, std::size_t look, double radius) {
  const std::string_view colour = palette_colour(look);
  const Pen pen{.stroke = colour, .width = 1.2, .fill = mark == Mark::exact ? colour : "#fff"};
  const auto corners = [&](int count, double turn, double size) {
    std::vector<Position> points(count);
    for (int i = 0; i < count; ++i)
      points[i] = at + std::polar(size * radius, 2 * std::numbers::pi * (turn + 1.0 * i / count));
    return points;
  };
  if (mark == Mark::upper_bound) return svg.polygon(corners(3, 0.25, 1.6), pen, "upper_bound");
  if (mark == Mark::lower_bound) return svg.polygon(corners(3, 0.75, 1.6), pen, "lower_bound");
  if (mark == Mark::sample) {
    const auto ends = corners(4, 0.125, 1.7);
    return svg.line({ends[0], ends[2], at, ends[1], ends[3]}, {colour, 1.2}, "sample");
  }
  const std::string_view kind = mark == Mark::exact ? "exact" : "interval";
  if (look % 3 == 0) return svg.circle(at, radius, pen, kind);
  svg.polygon(corners(4, look % 3 == 1 ? 0.125 : 0, 1.25), pen, kind);
}

/// An interval that runs off the axis has no cap at that end.
void draw_whisker(Svg& svg, Position from, Position to, std::size_t look, bool runs_off = false) {
  if (std::abs(to - from) <= line_width) return;
  const Position cap = (to - from) / std::abs(to - from) * Position(0, 3);
  const Position foot = runs_off ? 0 : cap;
  svg.line({from - foot, from + foot, from, to, to - cap, to + cap}, {palette_colour(look)},
           "whisker");
}

/// A point in pixels.
struct Placed {
  Mark mark;
  Position at;
  /// Whether `at` is an estimate, not merely the middle of an interval.
  bool estimated;
  Position left, right, bottom, top;

  bool drawn() const { return mark <= Mark::sample; }
  bool on_line() const { return mark == Mark::exact || (mark == Mark::interval && estimated); }
};

Placed place(const PlotPoint& point, const Frame& frame, bool sampled) {
  const auto& [x, y] = point;
  const Mark across = mark_of(x, frame.x, frame.width);
  Mark mark = mark_of(y, frame.y, frame.height);
  const bool estimated = y.value && frame.y.holds(*y.value);
  if (across > Mark::interval) {
    mark = across > Mark::sample ? across : Mark::unknown;
  } else if (sampled && mark < Mark::sample) {
    mark = Mark::sample;
  } else if (mark == Mark::exact) {
    mark = across;
  }
  const double left = frame.x.place(x.low), right = frame.x.place(x.high);
  const double bottom = frame.y.place(y.low), top = frame.y.place(y.high);
  const double middle = x.value ? frame.x.place(*x.value) : (left + right) / 2;
  const double up = mark == Mark::upper_bound   ? top
                    : mark == Mark::lower_bound ? bottom
                    : estimated                 ? frame.y.place(*y.value)
                                                : (bottom + top) / 2;
  return {mark,
          frame.at(middle, up),
          estimated && x.value,
          frame.at(left, up),
          frame.at(right, up),
          frame.at(middle, bottom),
          frame.at(middle, top)};
}

/// Solid between exact values, dotted next to an interval, and broken elsewhere.
void join(Svg& svg, const Series& series, const std::vector<Placed>& points) {
  std::vector<Position> run;
  const auto end_run = [&] {
    svg.line(run, pen_of(series), "curve");
    run.clear();
  };
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Placed &from = points[i - 1], &to = points[i];
    if (from.mark != Mark::exact || to.mark != Mark::exact) {
      end_run();
      if (from.on_line() && to.on_line())
        svg.line({from.at, to.at}, {.stroke = palette_colour(series.look), .dashes = "1.5 2.5"});
      continue;
    }
    if (run.empty()) run.push_back(from.at);
    if (run.size() > 1 && std::abs(to.at - run.back()) < 0.3) continue;
    if (series.stroke == Stroke::stairs) run.emplace_back(run.back().real(), to.at.imag());
    run.push_back(to.at);
  }
  end_run();
}

bool is_joined(Stroke stroke) {
  return stroke == Stroke::line || stroke == Stroke::dashed || stroke == Stroke::stairs;
}

/// Whether the line alone shows its exact values.
bool is_bare(const Series& series) {
  return series.stroke == Stroke::stairs ||
         (is_joined(series.stroke) && series.points.size() > most_markers);
}

}  // namespace

void draw_series(Svg& svg, const Frame& frame, const Series& series, std::set<Mark>& seen) {
  std::vector<Placed> points;
  points.reserve(series.points.size());
  for (const PlotPoint& point : series.points)
    points.push_back(place(point, frame, series.stroke == Stroke::samples));
  if (is_joined(series.stroke)) join(svg, series, points);

  const bool dense = points.size() > most_markers;
  const bool bare = is_bare(series);
  const auto is_exact = [&](std::size_t i) {
    return i < points.size() && points[i].mark == Mark::exact;
  };
  std::set<std::tuple<Mark, long, long>> taken;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto& [mark, at, estimated, left, right, bottom, top] = points[i];
    seen.insert(mark);
    if (!points[i].drawn() || (bare && is_exact(i) && (is_exact(i - 1) || is_exact(i + 1))))
      continue;
    if (!taken.emplace(mark, std::lround(at.real()), std::lround(at.imag())).second) continue;
    if (series.stroke == Stroke::stems)
      svg.line({{at.real(), frame.at(0, frame.y.place(0)).imag()}, at}, pen_of(series));
    if (mark == Mark::interval || mark == Mark::sample) {
      draw_whisker(svg, left, right, series.look);
      draw_whisker(svg, bottom, top, series.look, !frame.y.holds(series.points[i].y.low));
      // Too short for a whisker, it still needs a mark.
      if (!estimated && std::abs(top - bottom) + std::abs(right - left) > 2 * line_width) continue;
    }
    draw_marker(svg, at, mark, series.look, dense ? 0.6 * marker_radius : marker_radius);
  }
}

void draw_key(Svg& svg, Position centre, const Series& series) {
  if (is_joined(series.stroke)) svg.line({centre - 13.0, centre + 13.0}, pen_of(series));
  if (is_bare(series)) return;
  draw_marker(svg, centre, series.stroke == Stroke::samples ? Mark::sample : Mark::exact,
              series.look, marker_radius);
}

std::string_view explanation(Mark mark) {
  constexpr std::array<std::string_view, 8> sentences = {
      "",
      "Hollow markers and bars: the value is known only to lie in an interval.",
      "Triangles that point down are upper bounds.",
      "Triangles that point up are lower bounds.",
      "Crosses are sampled values, and their bars are confidence intervals.",
      "Values that are unknown or do not exist are left out.",
      "Infinite values are left out.",
      "Values of 0 or less are off the log scale."};
  return sentences.at(static_cast<std::size_t>(mark));
}

}  // namespace tmix
