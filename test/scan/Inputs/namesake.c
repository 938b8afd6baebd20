#include <stdlib.h>

// HELD: path=head>node::theirs bytes=31
struct node {
  long number;
  void *theirs;
};
static struct node *volatile head;

// HELD: path=exported>Exported::kept bytes=33
struct Exported {
  long number;
  void *volatile kept;
} exported;

void fillNamesakes(void) {
  head = calloc(1, sizeof(struct node));
  head->theirs = calloc(1, 31);
  exported.kept = calloc(1, 33);
}
