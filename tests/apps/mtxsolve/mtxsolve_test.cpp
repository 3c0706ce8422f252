#include "common/program_test.hpp"
#include "common/refusal.hpp"
#include "mtxsolve/backward_error.hpp"
#include "mtxsolve/matrix_market.hpp"

namespace tests {
namespace {

// Row by row.
std::vector<double> dense(const std::string& path) {
  const mtxsolve::Triplets matrix = mtxsolve::read_matrix_market(path);
  std::vector<double> values(std::size_t{1} * matrix.rows * matrix.columns);
  for (const auto& [i, j, value] : matrix.entries) {
    values[std::size_t{1} * i * matrix.columns + j] += value;
  }
  return values;
}

class MatrixMarket : public testing::Test {
 protected:
  std::vector<double> read(const std::string& text) const {
    return dense(scratch.write("a.mtx", "%%MatrixMarket matrix " + text));
  }

  std::string refusal(const std::string& text) const {
    return thrown_by([&] { read(text); });
  }

  Scratch scratch;
};

TEST_F(MatrixMarket, ReadsEveryRealFormat) {
  EXPECT_THAT(
      read("Coordinate REAL General\r\n% note\r\n\r\n 2\t2 3\r\n1 2 +.5\r\n\r\n1 2 1e0\r\n2 1 -3."),
      ElementsAre(0, 1.5, -3, 0));
  EXPECT_THAT(read("coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"), ElementsAre(1, 1, 1, 0));
  EXPECT_THAT(read("coordinate integer skew-symmetric\n2 2 1\n2 1 7\n"), ElementsAre(0, -7, 7, 0));
  EXPECT_THAT(read("array real general\n2 3\n1\n2\n3\n4\n5\n6\n"), ElementsAre(1, 3, 5, 2, 4, 6));
  EXPECT_THAT(read("array real symmetric\n2 2\n1\n2\n3\n"), ElementsAre(1, 2, 2, 3));
  EXPECT_THAT(read("array real skew-symmetric\n3 3\n1\n2\n3\n"),
              ElementsAre(0, -1, -2, 1, 0, -3, 2, 3, 0));
}

TEST_F(MatrixMarket, ReadsFilesAsPeopleSaveThem) {
  EXPECT_THAT(read("array real general\r2 1\r1.5D+02\r-2.5d-1\r"), ElementsAre(150, -0.25));
  EXPECT_THAT(read("coordinate real general \t\n1\xC2\xA0"
                   "1 1 \n\t1\t1\t7\t\n \n"),
              ElementsAre(7));
  EXPECT_THAT(dense(scratch.write(
                  "b.mtx", "\xEF\xBB\xBF\r\n%%MATRIXMARKET MATRIX ARRAY REAL GENERAL\r\n1 1\r\n7")),
              ElementsAre(7));
}

TEST_F(MatrixMarket, ReadsWhatOtherProgramsWrite) {
  EXPECT_THAT(read("coordinate real hermitian\n2 2 2\n1 1 3\n2 1 4\n"), ElementsAre(3, 4, 4, 0));
  EXPECT_THAT(read("array unsigned-integer general\n1 1\n4294967295\n"), ElementsAre(4294967295.0));
  EXPECT_THAT(
      read("array real general\n6 1\n1e-400\n-1D-99999\n5e-324\n0.1000-100\n-.25+101\n1.-400\n"),
      ElementsAre(0, 0, 5e-324, 1e-101, -2.5e100, 0));
  for (const std::string value : {"1e400", "0.1+400", "1-2", "1.0e-1-2", "1.0-", "-", "nan"}) {
    EXPECT_THAT(refusal("array real general\n1 1\n" + value), HasSubstr("not a finite number"))
        << value;
  }
  for (const std::string start : {"%", "%% ", "%%%", "% caf\xE9\n%%"}) {
    EXPECT_THAT(dense(scratch.write(
                    "b.mtx", start + "MatrixMarket matrix array real general\n1 1\n7 % note")),
                ElementsAre(7))
        << start;
  }
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("%%MatrixMarket matrix array real general\r\n1 1\r\n7\r\n"))
    utf16 += {c, '\0'};
  EXPECT_THAT(dense(scratch.write("b.mtx", utf16)), ElementsAre(7));
}

TEST_F(MatrixMarket, MirrorsEntriesFromEitherTriangle) {
  EXPECT_THAT(read("coordinate real skew-symmetric\n3 3 3\n2 1 1\n2 3 2\n2 3 3\n"),
              ElementsAre(0, -1, 0, 1, 0, 5, 0, -5, 0));
  EXPECT_THAT(refusal("coordinate real symmetric\n3 3 4\n2 1 1\n3 3 1\n2 3 2\n3 2 2\n"),
              HasSubstr("a.mtx lists both (2, 3) and (3, 2)"));
}

TEST_F(MatrixMarket, NamesTheLineAndTheFault) {
  const std::string general = "coordinate real general\n";
  EXPECT_THAT(refusal("array complex general\n"),
              HasSubstr("a.mtx:1: the value type 'complex' is not supported"));
  EXPECT_THAT(refusal(general + "2 2 1\n0 1 5\n"),
              HasSubstr("a.mtx:3: the row is 0, but must be a whole number from 1 to 2"));
  EXPECT_THAT(refusal(general + "2 2 1\n1 1 1,5\n"), HasSubstr("'1,5' is not a finite number"));
  EXPECT_THAT(refusal(general + "2 2 1\n1 1 1 0\n"), HasSubstr("has 4 fields"));
  EXPECT_THAT(refusal(general + "2 2 1\n1 1 1\n2 2 1\n"), HasSubstr("more than the 1 entries"));
  EXPECT_THAT(refusal(general + "2 2 2000000000\n1 1 1\n"),
              HasSubstr("ends after 1 of its 2000000000"));
  EXPECT_THAT(refusal(general + "2 2 1000000000000\n"),
              HasSubstr("the number of entries is 1000000000000"));
  EXPECT_THAT(refusal("array real general\n1000000 1000000\n1\n"),
              HasSubstr("a.mtx:2: an array of 1000000000000 values exceeds the limit"));
  EXPECT_THAT(refusal("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n"),
              HasSubstr("one triangle only"));
  EXPECT_THAT(refusal(""), HasSubstr("starts like"));
}

TEST_F(MatrixMarket, ReadsPublishedFiles) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const auto file = [](const std::string& name) {
    return dense(outside_file("matrices/" + name + ".mtx"));
  };
  EXPECT_EQ(file("formats/west0067_jumbled"), file("west0067"));
  EXPECT_LE(relative_error(file("formats/west0067_duplicates"), file("west0067")), 1e-15);
  EXPECT_EQ(file("formats/windows_lineendings_nist_ex1_more_freeformat"),
            file("formats/nist_ex1_freeformat"));
  EXPECT_THAT(file("formats/coordinate_skew_symmetric_row"),
              ElementsAre(0, 0, -10, 0, 0, -20, 10, 20, 0));
  EXPECT_EQ(file("formats/full")[1], 0.276);
  EXPECT_EQ(file("formats/full_symmetric")[3], 22.269603729248047);
  EXPECT_EQ(file("formats/matrix_int32")[21], -2147483648.0);
  EXPECT_EQ(file("formats/skew_int32")[4], -3e7);
  EXPECT_THAT(file("formats/can___24"), testing::Contains(1).Times(160));
  EXPECT_EQ(file("formats/lp_afiro").size(), 27 * 51);
}

TEST(PrintedError, ShowsAFaultBesideAPenaltyRowAndInATinyUnknown) {
  const mtxsolve::Triplets penalty{2, 2, {{0, 0, 1}, {1, 1, 1e20}}};
  EXPECT_DOUBLE_EQ(mtxsolve::backward_error(penalty, {1.5, 1e-20}, {1, 1}), 0.2);
  EXPECT_DOUBLE_EQ(mtxsolve::backward_error(penalty, {1, 1.5e-20}, {1, 1}), 0.2);
  EXPECT_EQ(mtxsolve::backward_error(penalty, {1, 0}, {1, 0}), 0);

  const mtxsolve::Triplets scaled{
      2, 2, {{0, 0, 2e200}, {0, 1, 1e-200}, {1, 0, 1e200}, {1, 1, 2e-200}}};
  EXPECT_LE(mtxsolve::backward_error(scaled, {1e-200, 1e200}, {3, 3}), 1e-15);
  EXPECT_GT(mtxsolve::backward_error(scaled, {1.125e-200, 7.5e199}, {3, 3}), 0.05);
}

class Mtxsolve : public ProgramTest {
 protected:
  Run solve(const std::string& matrix, const std::string& arguments = "") const {
    scratch.write("a.mtx", "%%MatrixMarket matrix " + matrix);
    return run_here("mtxsolve", "a.mtx " + arguments);
  }
};

TEST_P(Mtxsolve, SolvesForOnesOrForEachColumnGiven) {
  Run result = solve("array real symmetric\n2 2\n2\n1\n3\n", "--out x.mtx");
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("Cholesky with 3 factor entries"));
  EXPECT_LE(result.figure("error"), 1e-15);
  EXPECT_LE(relative_error(dense(scratch.path("x.mtx")), {0.4, 0.2}), 1e-15);

  scratch.write("b.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 2\n2 2 4\n");
  result =
      solve("coordinate real general\n2 2 3\n1 1 2\n1 2 1\n2 2 4\n", "--rhs b.mtx --out x.mtx");
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("LU with"));
  EXPECT_THAT(dense(scratch.path("x.mtx")), ElementsAre(1, -0.5, 0, 1));
}

TEST_P(Mtxsolve, SolvesASymmetricFileWithEntriesInBothTriangles) {
  const Run result =
      solve("coordinate real symmetric\n3 3 5\n1 1 4\n2 2 5\n3 3 6\n2 1 1\n2 3 2\n", "--out x.mtx");
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_LE(relative_error(dense(scratch.path("x.mtx")), {22.0 / 98, 10.0 / 98, 13.0 / 98}), 1e-14);
}

TEST_P(Mtxsolve, NamesWhatItCannotSolve) {
  expect_one_line(solve("array real general\n1 2\n1\n2\n"), "a.mtx is rectangular, 1 x 2");
  expect_one_line(solve("array complex general\n1 1\n1 2\n"), "complex");
  expect_one_line(solve("coordinate real general\n2000000000 2000000000 1\n1 1 1\n"),
                  "is singular");
  expect_one_line(solve("array real symmetric\n2 2\n1\n1\n1\n"), "is singular");
  expect_one_line(solve("array real general\n1 1\n-1\n", "--method cholesky"),
                  "not safely positive definite");
  scratch.write("b.mtx", "%%MatrixMarket matrix array real general\n2 1\n1\n1\n");
  expect_one_line(solve("array real general\n1 1\n1\n", "--rhs b.mtx"),
                  "b.mtx has 2 rows, but the matrix has 1");
  expect_one_line(solve("array real general\n1 1\n1\n", "--out a.mtx"), "is an input");
}

ON_BOTH_BACKENDS(Mtxsolve);

}  // namespace
}  // namespace tests
