//===- search.cpp - The program that utils/demo profiles ------------------===//
//
// A small search engine with three faults for the report to show: trie nodes
// that are mostly null pointers, a trace message built for every word even when
// tracing is off, and a cache that frees nothing.
//
//===----------------------------------------------------------------------===//

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace search {

struct Document {
  unsigned Id;
  std::string Text;
};

struct Posting {
  unsigned DocumentId;
  unsigned Offset;
};

struct TrieNode {
  std::array<std::unique_ptr<TrieNode>, 26> Children;
  std::vector<Posting> Postings;
};

struct CachedQuery {
  CachedQuery *Next;
  size_t Hits;
  char Word[112];
};

void trace(const std::string &Message) {
  static const bool Enabled = std::getenv("SEARCH_TRACE");
  if (Enabled)
    std::puts(Message.c_str());
}

/// Draws words of a made-up language, the same ones in every run.
class Vocabulary {
public:
  std::string nextWord() {
    constexpr std::array Syllables = {"ka", "lo",  "mi",  "ren", "su",  "ta",
                                      "vo", "zen", "ish", "por", "dun", "el"};
    std::string Word;
    for (unsigned Count = 1 + draw(4); Count; --Count)
      Word += Syllables[draw(Syllables.size())];
    return Word;
  }

private:
  unsigned draw(unsigned Limit) {
    State = State * 1664525 + 1013904223;
    return (State >> 16) % Limit;
  }

  unsigned State = 1;
};

class Index {
public:
  void add(const Document &Doc) {
    std::string_view Text = Doc.Text;
    for (size_t Start = 0; Start < Text.size();) {
      size_t End = Text.find(' ', Start);
      TrieNode &Node = insert(Text.substr(Start, End - Start));
      Node.Postings.push_back({Doc.Id, static_cast<unsigned>(Start)});
      Start = End + 1;
    }
  }

  size_t count(std::string_view Word) const {
    const TrieNode *Node = &Root;
    for (char Letter : Word)
      if (!(Node = Node->Children[Letter - 'a'].get()))
        return 0;
    return Node->Postings.size();
  }

private:
  TrieNode &insert(std::string_view Word) {
    trace("inserting the word " + std::string(Word));
    TrieNode *Node = &Root;
    for (char Letter : Word) {
      std::unique_ptr<TrieNode> &Child = Node->Children[Letter - 'a'];
      if (!Child)
        Child = std::make_unique<TrieNode>();
      Node = Child.get();
    }
    return *Node;
  }

  TrieNode Root;
};

std::vector<Document> loadDocuments(Vocabulary &Words, unsigned Count) {
  std::vector<Document> Documents(Count);
  for (unsigned Id = 0; Id < Count; ++Id) {
    Documents[Id].Id = Id;
    while (Documents[Id].Text.size() < 900)
      Documents[Id].Text += Words.nextWord() + ' ';
  }
  return Documents;
}

CachedQuery *Cache;
Index Dictionary;
std::vector<Document> Corpus;

size_t runQuery(const Index &Words, const std::string &Word) {
  auto *Entry = static_cast<CachedQuery *>(std::malloc(sizeof(CachedQuery)));
  if (!Entry)
    std::abort();
  *Entry = {Cache, Words.count(Word), {}};
  Word.copy(Entry->Word, sizeof Entry->Word - 1);
  Cache = Entry;
  return Entry->Hits;
}

} // namespace search

int main() {
  search::Vocabulary Words;
  search::Corpus = loadDocuments(Words, 2000);
  for (const search::Document &Doc : search::Corpus)
    search::Dictionary.add(Doc);

  size_t Hits = 0;
  for (int Query = 0; Query < 5000; ++Query)
    Hits += runQuery(search::Dictionary, Words.nextWord());
  std::printf("%zu documents, %zu hits\n", search::Corpus.size(), Hits);
}
