#include "hcnn/fetch/download.hpp"

#include <curl/curl.h>
#include <openssl/sha.h>

#include <array>
#include <chrono>
#include <format>
#include <fstream>
#include <memory>
#include <sstream>
#include <thread>

namespace hcnn {
namespace {

// Well above the largest dataset, so that a wrong server cannot fill the memory.
constexpr std::size_t kMostBytes = std::size_t{1} << 28;

std::string blob_id_of(std::string_view contents) {
  const std::string blob = std::format("blob {}{}{}", contents.size(), '\0', contents);
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(blob.data()), blob.size(), digest.data());
  std::string text;
  for (const unsigned char byte : digest) text += std::format("{:02x}", byte);
  return text;
}

struct Transfer {
  Progress* progress;
  std::string contents;
  std::string failure;
  bool worth_retrying = true;
};

std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, void* state) {
  std::string& contents = static_cast<Transfer*>(state)->contents;
  if (contents.size() + size > kMostBytes) return 0;
  contents.append(bytes, size);
  return size;
}

int show(void* state, curl_off_t total, curl_off_t done, curl_off_t /*to_send*/,
         curl_off_t /*sent*/) {
  static_cast<Transfer*>(state)->progress->update(done / 1000, total / 1000);
  return 0;
}

Transfer attempt(const Download& what, Progress& progress) {
  Transfer transfer{.progress = &progress};
  std::array<char, CURL_ERROR_SIZE> message{};
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(),
                                                                   curl_easy_cleanup);
  CURL* const curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, what.url.c_str());
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 15L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 30L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, message.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, show);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  progress.begin(what.file.filename().string(), "kB");
  const CURLcode code = curl_easy_perform(curl);
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (code != CURLE_OK) {
    transfer.failure = message[0] != '\0' ? message.data() : curl_easy_strerror(code);
    transfer.worth_retrying = status / 100 != 4 || status == 408 || status == 429;
  } else if (const std::string id = blob_id_of(transfer.contents); id != what.blob_id) {
    transfer.failure = std::format("its checksum is {}, not {}", id, what.blob_id);
  }
  return transfer;
}

}  // namespace

std::string git_blob_id(const std::filesystem::path& file) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  return blob_id_of(contents.view());
}

void download(const Download& what, int attempts, Progress& progress) {
  for (int number = 1;; ++number) {
    const Transfer transfer = attempt(what, progress);
    if (transfer.failure.empty()) {
      write_file(what.file, transfer.contents);
      return;
    }
    if (number >= attempts || !transfer.worth_retrying) {
      throw DownloadError(std::format("cannot download {}: {}", what.url, transfer.failure));
    }
    progress.say(
        std::format("{}: {}; trying again", what.file.filename().string(), transfer.failure));
    std::this_thread::sleep_for(number * std::chrono::milliseconds(500));
  }
}

}  // namespace hcnn
