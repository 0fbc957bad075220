#include "io/refusal.hpp"
#include "tmix/io/number_reader.hpp"

using namespace tmix;

namespace {

void check_bad_points(const std::string& text, const std::string& expected) {
  check_refusal([&] { read_points({"p.csv", text}); }, expected);
}

}  // namespace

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
