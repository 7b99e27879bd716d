#include "hcnn/sequence/curve.hpp"

#include <algorithm>
#include <cmath>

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

// Every cell of a rectangle, along one of the other curves.
std::vector<Cell> cells_along(Curve curve, int height, int width) {
  std::vector<Cell> cells;
  for (int row = 0; row < height; ++row) {
    const bool backwards = curve == Curve::snake && row % 2 == 1;
    for (int i = 0; i < width; ++i) cells.push_back({row, backwards ? width - 1 - i : i});
  }
  if (curve == Curve::diag_snake) {
    std::ranges::sort(cells, {}, [](Cell cell) {
      const int diagonal = cell.row + cell.column;
      return std::pair(diagonal, diagonal % 2 == 1 ? cell.row : cell.column);
    });
  }
  return cells;
}

}  // namespace

Layout lay_out(Curve curve, int elements) {
  Layout layout;
  std::vector<Cell> cells;
  for (int index = 0; index < elements; ++index) {
    const Cell cell =
        cells.emplace_back(curve == Curve::line ? Cell{0, index} : hilbert_cell(index));
    layout.height = std::max(layout.height, cell.row + 1);
    layout.width = std::max(layout.width, cell.column + 1);
  }
  if (curve != Curve::hilbert) cells = cells_along(curve, layout.height, layout.width);
  cells.resize(elements);
  for (const Cell cell : cells) layout.pixel.push_back(cell.row * layout.width + cell.column);
  return layout;
}

double long_range_measure(const Layout& layout) {
  std::vector<Cell> cells;
  cells.reserve(layout.pixel.size());
  for (const int pixel : layout.pixel)
    cells.push_back({pixel / layout.width, pixel % layout.width});
  double sum = 0;
  double largest = 0;
  double pairs = 0;
  for (int later = 1; later < std::ssize(cells); ++later) {
    for (int earlier = 0; earlier < later; ++earlier) {
      const double down = cells[later].row - cells[earlier].row;
      const double across = cells[later].column - cells[earlier].column;
      const double weighted = (later - earlier) * std::sqrt(down * down + across * across);
      sum += weighted;
      largest = std::max(largest, weighted);
    }
    pairs += later;
  }
  return sum / pairs / largest;
}

}  // namespace hcnn
