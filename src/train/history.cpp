#include "hcnn/train/history.hpp"

#include <format>

namespace hcnn {

void to_json(Json& json, const Epoch& epoch) {
  json = {{"epoch", epoch.number},
          {"train_loss", epoch.train_loss},
          {"validation_loss", epoch.validation_loss},
          {"validation_accuracy", epoch.validation_accuracy},
          {"seconds", epoch.seconds}};
}

void from_json(const Json& json, Epoch& epoch) {
  epoch = {json.at("epoch"), number_in(json.at("train_loss")), json.at("validation_loss"),
           json.at("validation_accuracy"), json.at("seconds")};
}

double History::seconds() const {
  double sum = 0;
  for (const Epoch& epoch : epochs) sum += epoch.seconds;
  return sum;
}

double History::windows_per_second() const {
  return static_cast<double>(windows_in_epoch * std::ssize(epochs)) / seconds();
}

std::string history_tsv(const History& history) {
  std::string text = "epoch\ttrain_loss\tvalidation_loss\tvalidation_accuracy\tseconds\n";
  for (const Epoch& epoch : history.epochs) {
    text += std::format("{}\t{}\t{}\t{}\t{:.4f}\n", epoch.number, epoch.train_loss,
                        epoch.validation_loss, epoch.validation_accuracy, epoch.seconds);
  }
  return text;
}

}  // namespace hcnn
