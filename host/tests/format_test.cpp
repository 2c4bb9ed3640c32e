#include <gtest/gtest.h>
#include <openssl/evp.h>
#include <rapidcheck/gtest.h>

#include "host/base/text.hpp"
#include "host/format/base64.hpp"
#include "host/format/hex.hpp"
#include "host/format/json_object.hpp"
#include "host/format/json_text.hpp"
#include "host/format/pem.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

RC_GTEST_PROP(Hex, DecodesWhatItEncodes, (const Bytes& bytes)) {
  SecretBytes decoded;
  RC_ASSERT(decode_hex(to_hex(bytes), decoded) == nullptr);
  RC_ASSERT(equal(decoded, bytes));
}

TEST(Hex, TakesExactlyTheHexDigitsAtEveryPosition) {
  for (int character = 0; character < 256; ++character) {
    for (const size_t position : {2, 3, 40, 69}) {
      std::string text(70, '0');
      text[position] = static_cast<char>(character);
      SecretBytes bytes;
      ASSERT_EQ(decode_hex(text, bytes) == nullptr, std::isxdigit(character) != 0) << character;
      if (std::isxdigit(character) != 0) {
        EXPECT_EQ(to_hex(bytes), lower_case(text));
      }
    }
  }
}

RC_GTEST_PROP(Base64, AgreesWithOpenSsl, (const Bytes& bytes)) {
  Bytes expected(2 * bytes.size() + 8);
  expected.resize(EVP_EncodeBlock(expected.data(), bytes.data(), bytes.size()));
  SecretBytes text, decoded;
  append_base64(text, bytes);
  RC_ASSERT(equal(text, expected));
  RC_ASSERT(decode_base64(text, decoded) && equal(decoded, bytes));
}

RC_GTEST_PROP(Base64, HasOneEncodingOfAnyBytes, ()) {
  const size_t length = 4 * *rc::gen::inRange(1, 3);
  const auto text =
      *rc::gen::container<std::string>(length, rc::gen::elementOf(std::string("AQgz9+/=-")));
  SecretBytes bytes, again;
  if (decode_base64(text, bytes)) {
    append_base64(again, bytes);
    RC_ASSERT(equal(again, text));
  }
}

RC_GTEST_PROP(Pem, SurvivesAMail, (const Bytes& body)) {
  const SecretBytes text = write_pem({"THING", {{"Name", "a: b"}}, secret_copy(body)});
  std::string mail = "Subject: key\r\n\r\n> ";
  for (const char character : ByteView(text).text()) {
    mail += character == '\n' ? "  \r\n> " : std::string(1, character);
  }
  const std::vector<PemBlock> blocks = read_pem(mail + "Regards", "mail");
  RC_ASSERT(blocks.size() == 1U && blocks[0].label == "THING");
  RC_ASSERT(blocks[0].header("NAME") == "a: b" && equal(blocks[0].body, body));
}

std::vector<std::string> members_of(std::string line) {
  const size_t size = line.size();
  line.resize(size + JsonObjectParser::kPaddingBytes);
  std::vector<std::string> members;
  JsonObjectParser parser;
  for (const auto& member : parser.parse({line.data(), size})) {
    members.push_back(join(member.name, "=", member.value));
  }
  return members;
}

TEST(JsonObject, KeepsValuesAsWritten) {
  const std::vector<std::string> expected = {"a=123456789012345678901234567890",
                                             R"(b={"c" : [1e400, null, "},"]})", R"(d="\u00e9")"};
  EXPECT_EQ(members_of(R"( { "a" : 123456789012345678901234567890 , )"
                       R"("\u0062":{"c" : [1e400, null, "},"]},"d":"\u00e9" } )"),
            expected);
}

TEST(JsonObject, RefusesWhatIsNotOneObject) {
  for (const char* line :
       {"[]", "{", R"({"a":1,})", R"({"a":01})", R"({"a":tru})", R"({"a":[1 2]})", R"({"a":[1}})",
        R"({"a":"\x"})", R"({"a":{"b"}})", R"({"a":1}{"b":2})", R"({"a":1}})", R"({a:1})",
        R"({"a":NaN})", R"({"a":"b":1})", R"({"a":})", R"({"a":1 2})", R"({"a":[,]})",
        "{\"a\":\"\xff\"}"}) {
    EXPECT_THROW(members_of(line), InputError) << line;
  }
}

TEST(JsonObject, LimitsNesting) {
  const auto nested = [](size_t levels) {
    return join("{\"a\":", std::string(levels - 1, '['), std::string(levels - 1, ']'), "}");
  };
  EXPECT_EQ(members_of(nested(JsonObjectParser::kMaxDepth)).size(), 1U);
  EXPECT_THROW(members_of(nested(JsonObjectParser::kMaxDepth + 1)), InputError);
  EXPECT_THROW(members_of(nested(100000)), InputError);
}

RC_GTEST_PROP(JsonText, AnyPrintableTextIsAName, (const std::string& text)) {
  const std::string name = printable(text) + "\n";
  RC_ASSERT(members_of(join("{", json_string(name), ":1}"))[0] == name + "=1");
}

}  // namespace
}  // namespace pqaccel
