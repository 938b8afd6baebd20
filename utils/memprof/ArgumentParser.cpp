//===- ArgumentParser.cpp - Declares and parses arguments -----------------===//

#include "ArgumentParser.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace mprof {
namespace {

/// Shows each option by its names and its value's name, and nothing more.
class HelpFormatter : public CLI::Formatter {
public:
  explicit HelpFormatter(bool EndsInProgram) : EndsInProgram(EndsInProgram) {
    column_width(26);
    label("SUBCOMMAND", "COMMAND");
    label("Positionals", "Arguments");
  }

  std::string make_option_opts(const CLI::Option *Option) const override {
    return ' ' + Option->get_option_text();
  }

  std::string make_usage(const CLI::App *App, std::string Name) const override {
    std::string Usage = Formatter::make_usage(App, std::move(Name));
    if (EndsInProgram)
      Usage.insert(Usage.rfind('\n'), " -- PROGRAM [ARGUMENT...]");
    return Usage;
  }

private:
  bool EndsInProgram;
};

/// The program's command line: from the first word that is not one of our
/// options, or from after `--`.
Words takeProgram(const CLI::App &App, Words FromDashes) {
  Words Program = App.remaining();
  if (!Program.empty() && Program.front().starts_with('-'))
    throw CLI::ExtrasError({Program.front()});
  if (Program.empty() && !FromDashes.empty())
    FromDashes.erase(FromDashes.begin());
  Program.insert(Program.end(), FromDashes.begin(), FromDashes.end());
  if (Program.empty())
    throw CLI::RequiredError("PROGRAM");
  return Program;
}

} // namespace

void Command::addToFooter(const std::string &Text) {
  App.footer(App.get_footer() + "\n\n" + Text);
}

void Command::flag(const char *Names, bool &Into, const char *Help) {
  App.add_flag_callback(Names, [&Into] { Into = true; }, Help)->group(Group);
}

void Command::option(const Option &O, const std::string &Expected,
                     const Setter &Set) {
  const std::string Name = O.Names.substr(O.Names.find("--"));
  const CLI::callback_t SetEach = [=](const CLI::results_t &Values) {
    for (const std::string &Value : Values)
      if (!Set(Value))
        throw Failure(Name, "expected " + Expected + ", found '" + Value + "'");
    return true;
  };
  App.add_option(O.Names, SetEach, O.Help)
      ->take_all()
      ->required(O.IsRequired)
      ->option_text(O.Value)
      ->group(Group);
}

void Command::choice(Option O, const std::vector<std::string_view> &Names,
                     const std::function<void(size_t)> &Set) {
  std::string All;
  for (const std::string_view Name : Names)
    All.append(All.empty() ? "" : "|").append(Name);
  O.Help.insert(0, All + '\n');
  option(O, All, [=](const std::string &Given) {
    const auto Found = std::ranges::find(Names, Given);
    if (Found != Names.end())
      Set(Found - Names.begin());
    return Found != Names.end();
  });
}

void Command::list(const Option &O, Words &Into) {
  option(O, "a value", [&Into](const std::string &Given) {
    Into.push_back(Given);
    return !Given.empty();
  });
}

void Command::positional(const char *Name, std::string &Into, const char *Help,
                         bool IsRequired) {
  App.add_option(Name, Into, Help)->required(IsRequired);
}

void Command::positional(const char *Name, Words &Into, const char *Help) {
  App.add_option(Name, Into, Help)->required();
}

ArgumentParser::ArgumentParser(const char *Purpose, const char *Version,
                               const char *Footer)
    : Tool(std::make_unique<CLI::App>(Purpose, "memprof")) {
  Tool->formatter(std::make_shared<HelpFormatter>(false));
  Tool->set_version_flag("--version", Version, "Print the version and exit");
  Tool->require_subcommand(0, 1);
  Tool->footer(Footer);
}

ArgumentParser::~ArgumentParser() = default;

Command ArgumentParser::add(const char *Name, const char *Purpose,
                            const char *Examples, Action Run, Words *Program) {
  CLI::App *App = Tool->add_subcommand(Name, Purpose);
  App->group("Commands")->footer(std::string("Examples:\n") + Examples);
  if (Program)
    App->prefix_command()->formatter(std::make_shared<HelpFormatter>(true));
  Entries.push_back({App, std::move(Run), Program});
  return Command(*App);
}

int ArgumentParser::run(Words Arguments) {
  if (Arguments.empty()) {
    std::cerr << Tool->help();
    throw Failure("a command is required");
  }
  if (Arguments.front() == "help") {
    Arguments.erase(Arguments.begin());
    Arguments.emplace_back("--help");
  }
  const std::string Name = Arguments.front();
  const auto Chosen = std::ranges::find_if(
      Entries, [&](const Entry &E) { return E.App->get_name() == Name; });
  const bool IsCommand = Chosen != Entries.end();
  if (!IsCommand && Name != "-h" && Name != "--help" && Name != "--version")
    throw Failure("unknown command '" + Name + "'; see memprof --help");

  // The program's own arguments must reach it untouched.
  Words FromDashes;
  if (IsCommand && Chosen->Program) {
    const auto Dashes = std::ranges::find(Arguments, "--");
    FromDashes.assign(Dashes, Arguments.end());
    Arguments.erase(Dashes, Arguments.end());
  }
  try {
    std::ranges::reverse(Arguments);
    Tool->parse(Arguments);
    if (Chosen->Program)
      *Chosen->Program = takeProgram(*Chosen->App, FromDashes);
  } catch (const CLI::Success &HelpOrVersion) {
    return Tool->exit(HelpOrVersion);
  } catch (const CLI::ParseError &Error) {
    throw Failure(std::string(Error.what()) + "; see memprof " +
                  (IsCommand ? Name + ' ' : "") + "--help");
  }
  return Chosen->Run();
}

} // namespace mprof
