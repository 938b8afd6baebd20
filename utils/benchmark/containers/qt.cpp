// Fills Qt 5's common containers.
#include "Elements.h"

#include <QByteArray>
#include <QHash>
#include <QList>
#include <QMap>
#include <QString>
#include <QVector>

using namespace user;

int main() {
  fillSequences<QVector<Element<1, 4>>>();
  fillSequences<QVector<Element<2, 3>>>(Few);
  fillSequences<QList<Element<3, 4>>>();
  fillMap<QHash<long, Element<4, 4>>>();
  fillMap<QMap<long, Element<5, 6>>>();
  for (int I = 0; I < Count / Few; ++I) {
    auto &Text = keep<QString>(QString("order %1: ").arg(I));
    for (int Word = 0; Word < Few; ++Word)
      Text += "item ";
    keep<QByteArray>(Text.toUtf8()).append('\n');
  }
}
