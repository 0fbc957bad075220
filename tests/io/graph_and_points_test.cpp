#include <fmt/core.h>

#include "io/refusal.hpp"
#include "tmix/io/graph_reader.hpp"
#include "tmix/io/number_reader.hpp"

using namespace tmix;

namespace {

/// The vertices in order, then the edges with any weights.
std::string graph_in(const std::string& text) {
  const Graph graph = read_graph({"g.txt", text});
  std::string result;
  for (int v = 0; v < graph.vertices(); ++v) result += graph.name(v) + ' ';
  result += '|';
  for (int edge = 0; const auto& [u, v] : graph.edges()) {
    result +=
        fmt::format(" {}-{}{}", u, v, graph.weighted() ? ':' + to_string(graph.weight(edge)) : "");
    ++edge;
  }
  return result;
}

void check_bad_graph(const std::string& text, const std::string& expected) {
  check_refusal([&] { graph_in(text); }, expected);
}

void check_bad_points(const std::string& text, const std::string& expected) {
  check_refusal([&] { read_points({"p.csv", text}); }, expected);
}

}  // namespace

TEST_CASE("an edge list reads the same however it was saved") {
  for (const std::string text :
       {"1 2\n2 10\n", "1\t2\r\n2\t10", "\uFEFF1,2\n\n2, 10\n", "1;2;\r2;10;\r",
        "# a comment\n1 2 # another\n% more\n2   10\n2 1\n",
        "1 2 {}\n2 10 {'color': 'red', 'size': 2}\n", "u v\n1 2\n2 10\n",
        "Figure 3: a short path\n\nsource,target\n1,2\n2,10\n", ",target,source\n0,2,1\n1,10,2\n",
        "\"1\",\"2\"\n\"2\",\"10\"\n", "1.0e+00 2.0e+00\n2.0e+00 1.0e+01\n"}) {
    CHECK_MESSAGE(graph_in(text) == "1 2 10 | 0-1 1-2", text);
  }
}

TEST_CASE("edge lists carry names and weights") {
  for (const std::string text :
       {"b a 0.5\na c\n", "b a {'weight': 0.5}\na c {}\n", "b;a;0,5\na;c;1\n",
        "b,a,{'x': 1, 'weight': np.float64(0.5)}\na,c,{}\n",
        "one,two,strength\nb,a,1/2\na,c,100%\n",
        "Source,Target,Type,Weight\nb,a,Undirected,.5\na,c,Undirected,1\n"}) {
    CHECK_MESSAGE(graph_in(text) == "b a c | 0-1:0.5 1-2:1", text);
  }
  CHECK(graph_in("New York,\"Paris, TX\"\nOslo,\n") == "New York Paris, TX Oslo | 0-1");
  CHECK(graph_in("0 1\n5\n") == "0 1 5 | 0-1");
}

TEST_CASE("a bad edge list names its fault") {
  check_bad_graph("# nothing\n", "g.txt: the file has no data");
  check_bad_graph("0 1\n1 2 heavy\n", "line 2: 'heavy' is not a number");
  check_bad_graph("0 1\n1 2 3 4\n", "line 2: there are 4 cells");
  check_bad_graph("0 1 2\n1 0 3\n", "two weights");
  check_bad_graph("0,1,1\n1,0,1\n1,1,0\n", "adjacency matrix");
  check_bad_graph("graph {\na -- b\n}\n", "edge lists only");
  check_bad_graph("a b\nb \xe9\n", "line 2: this is not UTF-8");
}

TEST_CASE("points read the same however they were saved") {
  const NumberRows expected = {{fraction(1, 2), 2}, {-3, 4}};
  for (const std::string text :
       {"0.5,2\n-3,4\n", "x y\n.5 2\n−3 4", "Survey;;\n;;\nname;x;y\na;0,5;2\nb;-3;4\n",
        ",0,1\n0,0.5,2\n1,-3,4\n", "id,x,y,class\n1,0.5,2,0\n2,-3,4,1\n", "0.5,2,red\n-3,4,blue\n",
        "#,x,y\n,(m),(m)\n1,0.5,2\n2,-3,4\nTotal,-2.5,6\n",
        "\"x\" \"y\"\n\"1\" 0.5 2\n\"2\" -3 4\n"}) {
    CHECK_MESSAGE(read_points({"p.csv", text}) == expected, text);
  }
  CHECK(read_points({"p.csv", "y,z,x\n2,9,0.5\n4,9,-3\n"}, {"x", "1"}) == expected);
}

TEST_CASE("bad points name their fault") {
  check_bad_points("x,y\n1,2\n3,\n4,5\n", "line 3: a number is missing");
  check_bad_points("x,y\n1,2\n3,NA\n4,5\n", "line 3: 'NA' is not a number");
  check_bad_points("1,2\n3\n4,5\n", "line 2: the row has 1 cells");
  check_bad_points("x\ty\n1,234\t2\n3\t4\n", "thousands separator");
  check_bad_points("x,y\n#DIV/0!,2\n3,4\n", "line 2: '#DIV/0!' is not a number");
  check_bad_points("NaN\n1\n3\n", "line 1: 'NaN' is not a number");
  check_bad_points("x,y\n", "no numbers");
}

TEST_CASE("plain tables of numbers have no rule on their sums") {
  const std::vector<Rational> expected = {3, fraction(-1, 2)};
  CHECK(read_numbers({"w", "3,-1/2\n"}) == expected);
  CHECK(read_numbers({"w", "state,cost\na,3\nb,-0.5\n"}) == expected);
  const SquareTable table = read_square_table({"a", ",p,q\np,3,-1/2\nq,,7\n"});
  CHECK(table.names == std::vector<std::string>{"p", "q"});
  CHECK(table.rows == NumberRows{expected, {0, 7}});
}
