#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "host/base/text.hpp"
#include "host/format/number_reader.hpp"
#include "host/tests/trickle.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

std::vector<std::string> lines_of(const std::string& text, size_t limit = 1000) {
  Trickle input(text);
  return all_lines(input, limit);
}

RC_GTEST_PROP(LineReader, GivesTheSameLinesHoweverTheyWereSaved, ()) {
  const auto lines = *rc::gen::container<std::vector<std::string>>(
      rc::gen::container<std::string>(rc::gen::inRange(' ', '~')));
  const std::string ending = *rc::gen::element("\n", "\r\n", "\r");
  std::string utf8 = "\xef\xbb\xbf", little = "\xff\xfe", big = "\xfe\xff";
  RC_PRE(!lines.empty());
  for (const std::string& line : lines) {
    for (const char character : line + ending) {
      utf8 += character;
      little += {character, '\0'};
      big += {'\0', character};
    }
  }
  for (const std::string& text : {utf8, little, big}) RC_ASSERT(lines_of(text) == lines);
}

TEST(LineReader, JoinsSurrogatesAndSkipsALongLine) {
  EXPECT_EQ(lines_of(std::string("\xff\xfe\x3d\xd8\x00\xde", 6))[0], "\xf0\x9f\x98\x80");
  EXPECT_EQ(lines_of("abc\nabcdefgh\nxy", 3), (std::vector<std::string>{"abc", "(long)", "xy"}));
}

TEST(LineReader, RefusesBrokenUtf16) {
  EXPECT_THROW(lines_of(std::string("a\0\n\0\x3d\xd8z\0", 8)), InputError);
  EXPECT_THROW(lines_of(std::string("a\0b", 3)), InputError);
}

TEST(Text, ShowsWhatCannotBeSeenAndFormatsNumbers) {
  EXPECT_EQ(printable("\u00e9\n\xc2\x85\xed\xa0\x80\xc3"),
            "\u00e9\\x0a\\xc2\\x85\\xed\\xa0\\x80\\xc3");
  EXPECT_EQ(excerpt("\u200e-5"), R"("\xe2\x80\x8e-5")");
  EXPECT_EQ(join(grouped(1234567), " ", fixed(2.5, 2), " ", shortest(0.1), " ", shortest(215)),
            "1,234,567 2.50 0.1 215");
}

RC_GTEST_PROP(Number, IntegersAreExactInEverySpelling, (int64_t value)) {
  for (const char* ending : {"", ".", ".000", "e0", "000e-3", ".0E+00"}) {
    RC_ASSERT(parse_number(join(value, ending))->integer == value);
  }
  RC_ASSERT(!parse_number(join(value, ".00000000000000000001"))->integer);
}

std::vector<int64_t> list_in(const std::string& text) {
  MemoryInput input(text, "list");
  return read_integer_list(input, 100);
}

TEST(IntegerList, ReadsOrdinaryForms) {
  for (const char* text : {"5\n-12\n0\n",
                           "5 -12 0",
                           "5,-12,0,\n",
                           "5;-12;0",
                           "5\t-12\t0",
                           "[5, -12, 0]",
                           "[  5 -12\n   0]",
                           "array([5, -12, 0], dtype=int64)",
                           "a = [5, -12, 0]",
                           "+5\n\n-12\n-0",
                           "5.000e+00\n-1.200e+01\n0.000e+00",
                           "Polynomial A, n = 3\nvalue\n5 # first\n-12\n0",
                           "5\n\u221212\n0",
                           "\"5\",\"-12\",\"0\"",
                           "[np.int64(5), np.int64(-12), np.int64(0)]",
                           "\u03bc\n=====\n5\n#comment\n-12\n#7\n0",
                           "\"# a, b\"\n;5;\n\n;-12;\n;0;\n;;",
                           "5\n\t\n-12\n0",
                           "5;\n;\n-12;0\n",
                           "[(5, -12, 0)]",
                           "[[5]\n [-12]\n [0]]",
                           "Run 3\n5 -12 0",
                           "Report\nRun 3\nvalue\n5 -12 0",
                           "Report\nn: 3\n5 -12 0",
                           "5,-12,0 #wow!",
                           "Report\n\"\"\nvalue\n5\n-12\n0\n\"\"\n"}) {
    EXPECT_EQ(list_in(text), (std::vector<int64_t>{5, -12, 0})) << text;
  }
}

TEST(IntegerList, ReadsRowsTooLongToBeOneNumber) {
  const std::string row = "100,200,300,400,500,600,700,800\n";
  EXPECT_EQ(list_in(row + row).size(), 16U);
}

TEST(IntegerList, RefusesWhatIsAmbiguousWithItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"7\n1,234\n5", "line 2: this may be a thousands"},
      {"7\n1 234\n5", "line 2: this may be a thousands"},
      {"1,234; 5", "line 1: a comma here may be"},
      {"5\n\"1,234\"", "line 2: a comma here may be"},
      {"[1 2 ... 8 9]", "line 1: \"...\" stands for"},
      {"1\n2.5", "line 2: 2.5 is not an integer"},
      {"1\n1/2", "line 2: \"1/2\" is not a number"},
      {"nan\n1", "line 1: \"nan\" is not a number"},
      {"1,,2", "line 1: a cell is empty"},
      {"x\n\"\"\n2", "line 2: a cell is empty"},
      {"1,#REF!,2", "line 1: \"#REF!\" is a spreadsheet's error"},
      {"x\nabout 1\n2", "line 2: \"about\" is not a number"},
      {"about 1,2,3", "line 1: \"about\" is not a number"},
      {"PK\3\4\n1", "line 1: this is neither text nor .npy"},
      {"[5, 7,\n9", "line 2: the file ends inside brackets"},
      {"[5, 7)", "line 1: the brackets do not match"},
      {"[1] [5 7]", "line 1: some numbers are inside"},
      {"[5]\n7", "line 2: some numbers are inside"},
      {"[[[[[[[[[5]]]]]]]]]", "line 1: brackets nest over 8"},
      {"np.sqrt(2)\n7", "line 1: \"np.sqrt\" is not a number"},
      {"np.float64(nan)\n7", "line 1: \"nan\" is not a number"},
      {"1e30", "too large"},
      {",x\n0,5\n1,7\n2,9\n3,4", "line 2: the first column looks like row numbers"}};
  for (const auto& [text, message] : cases) {
    try {
      list_in(text);
      ADD_FAILURE() << text;
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace pqaccel
