//===- Page.cpp - The page of `memprof html` ------------------------------===//
//
// Joins the files in page/ with a profile's data. The page's policy lets it run
// its own script and style, and load nothing.
//
//===----------------------------------------------------------------------===//

#include "html/Page.h"

#include "html/PageData.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Support/raw_ostream.h"

namespace mprof {
namespace {

// CMakeLists.txt makes these from page/.
constexpr std::string_view Markup =
#include "PageMarkup.inc"
    ;
constexpr std::string_view StyleSheet =
#include "PageStyle.inc"
    ;
constexpr std::string_view Script =
#include "PageScript.inc"
    ;

std::string policySourceFor(std::string_view Text) {
  const auto Hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(Text));
  return "'sha256-" + llvm::encodeBase64(Hash) + "'";
}

/// Without a `<`, no name can end the script element or open a comment in it.
void writeEmbeddedJson(std::string_view Json, llvm::raw_ostream &Out) {
  for (const char C : Json) {
    if (C == '<')
      Out << "\\u003c";
    else
      Out << C;
  }
}

} // namespace

void exportHtml(const Profile &P, const ExportOptions &,
                llvm::raw_ostream &Out) {
  Out << R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; )"
      << "style-src " << policySourceFor(StyleSheet) << "; script-src "
      << policySourceFor(Script) << "\">\n<title>MemProf</title>\n<style>"
      << StyleSheet << "</style>\n"
      << Markup << R"(<script id="profile" type="application/json">)";
  writeEmbeddedJson(pageData(P), Out);
  Out << "</script>\n<script>" << Script << "</script>\n</html>\n";
}

} // namespace mprof
