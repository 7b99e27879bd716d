#include "hcnn/sequence/curve.hpp"

#include <algorithm>

namespace hcnn {
namespace {

struct Cell {
  int row = 0;
  int column = 0;
};

// The curve grows from the corner, so that each order begins with the whole of the one before. A
// square's walk ends along its first row or its first column, and the two take turns.
Cell hilbert_cell(int index) {
  Cell cell;
  bool ends_down = true;
  for (int side = 1; index > 0; side *= 2, index /= 4, ends_down = !ends_down) {
    // Seen with `along` pointing to where the doubled square ends, the walk so far ends `across`.
    int& along = ends_down ? cell.row : cell.column;
    int& across = ends_down ? cell.column : cell.row;
    const int quadrant = index % 4;
    if (quadrant == 1 || quadrant == 2) {
      std::swap(along, across);
      across += side;
      along += quadrant == 2 ? side : 0;
    } else if (quadrant == 3) {
      along = 2 * side - 1 - along;
      across = side - 1 - across;
    }
  }
  return cell;
}

}  // namespace

Layout lay_out(Curve /*curve*/, int elements) {
  Layout layout;
  std::vector<Cell> cells;
  for (int index = 0; index < elements; ++index) {
    const Cell cell = cells.emplace_back(hilbert_cell(index));
    layout.height = std::max(layout.height, cell.row + 1);
    layout.width = std::max(layout.width, cell.column + 1);
  }
  for (const Cell cell : cells) layout.pixel.push_back(cell.row * layout.width + cell.column);
  return layout;
}

}  // namespace hcnn
