//===- ArgumentParser.h - Declares and parses arguments ---------*- C++ -*-===//
//
// A thin layer over CLI11, which is slow to compile and so stays in one file.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_ARGUMENTPARSER_H
#define MEMPROF_TOOL_ARGUMENTPARSER_H

#include "text/Failure.h"

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace CLI {
class App;
} // namespace CLI

namespace mprof {

using Words = std::vector<std::string>;

/// One command's arguments. What they are stored in must outlive the parser.
class Command {
public:
  /// Called each time that an option is given. False rejects the value.
  using Setter = std::function<bool(const std::string &)>;

  struct Option {
    std::string Names; ///< Such as `-o,--output`.
    std::string Value; ///< What --help calls the value.
    std::string Help;
    bool IsRequired = false;
  };

  explicit Command(CLI::App &App) : App(App) {}

  /// The heading under which --help lists the options that follow.
  void group(const char *Heading) { Group = Heading; }

  /// A paragraph of --help, after the examples.
  void addToFooter(const std::string &Text);

  void flag(const char *Names, bool &Into, const char *Help);
  void option(const Option &O, const std::string &Expected, const Setter &Set);
  /// `Set` gets the index of the name that was given.
  void choice(Option O, const std::vector<std::string_view> &Names,
              const std::function<void(size_t)> &Set);
  void list(const Option &O, Words &Into);
  void positional(const char *Name, std::string &Into, const char *Help,
                  bool IsRequired = true);
  void positional(const char *Name, Words &Into, const char *Help);

  template <class Text> void text(const Option &O, Text &Into) {
    option(O, "a value", [&Into](const std::string &Given) {
      Into = Given;
      return !Given.empty();
    });
  }

  /// `Parse` returns an optional.
  template <class Number, class Parser>
  void number(const Option &O, Number &Into, Parser Parse,
              const char *Expected) {
    option(O, Expected, [&Into, Parse](const std::string &Given) {
      const auto Parsed = Parse(Given);
      if (Parsed)
        Into = *Parsed;
      return Parsed.has_value();
    });
  }

private:
  CLI::App &App;
  const char *Group = "Options";
};

class ArgumentParser {
public:
  /// Returns the exit status.
  using Action = std::function<int()>;

  ArgumentParser(const char *Purpose, const char *Version, const char *Footer);
  ~ArgumentParser();

  /// With `Program`, the command ends in another program's command line.
  Command add(const char *Name, const char *Purpose, const char *Examples,
              Action Run, Words *Program = nullptr);

  /// Runs the command that `Arguments` name, or prints help or the version.
  int run(Words Arguments);

private:
  struct Entry {
    CLI::App *App;
    Action Run;
    Words *Program;
  };

  std::unique_ptr<CLI::App> Tool;
  std::vector<Entry> Entries;
};

} // namespace mprof

#endif // MEMPROF_TOOL_ARGUMENTPARSER_H
