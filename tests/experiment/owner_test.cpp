#include "hcnn/experiment/owner.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <barrier>

#include "hcnn/io/atomic_file.hpp"
#include "hcnn/io/input_file.hpp"
#include "hcnn/report/json.hpp"
#include "support/files.hpp"

namespace hcnn::test {
namespace {

using namespace std::chrono_literals;

class Owners : public testing::Test {
 protected:
  // Rewrites the first owner's file in place, as if `change` were true of it.
  void pretend(const Json& change) {
    Json owner = Json::parse(read_file(first));
    owner.merge_patch(change);
    std::ofstream(first) << owner;
  }

  Folder folder;
  std::filesystem::path first = folder.path() / "owner-0.json";
};

TEST_F(Owners, ALiveOwnerKeepsTheFolderUntilItLetsGo) {
  std::optional<Ownership> owner(folder.path());
  EXPECT_THAT([&] { const Ownership second(folder.path()); },
              testing::ThrowsMessage<FolderTaken>(testing::HasSubstr(std::to_string(getpid()))));
  owner->require();
  owner.reset();
  Ownership(folder.path()).remove_files();
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(Owners, ALaterProcessWithTheOwnersIdIsNotTheOwner) {
  const Ownership old(folder.path());
  pretend({{"start", "1"}});
  const Ownership successor(folder.path());
  successor.require();
  EXPECT_THROW(old.require(), std::runtime_error);
}

TEST_F(Owners, AnotherMachinesOwnerLivesWhileItTouchesItsFile) {
  const Ownership touching(folder.path(), 300ms);
  pretend({{"space", "far"}, {"host", "node7"}});
  EXPECT_THAT([&] { const Ownership second(folder.path(), 60s); },
              testing::ThrowsMessage<FolderTaken>(testing::HasSubstr("node7")));
}

TEST_F(Owners, AnotherMachinesSilentOwnerIsSucceededAfterALease) {
  const Ownership frozen(folder.path(), 1000h);
  pretend({{"space", "far"}});
  const Ownership successor(folder.path(), 100ms);
  EXPECT_THROW(frozen.require(), std::runtime_error);
}

TEST_F(Owners, OneOfManyContendersSucceeds) {
  constexpr int kContenders = 6;
  for (int round = 0; round < 10; ++round) {
    std::atomic<int> owners = 0;
    std::barrier all_there(kContenders);
    std::vector<std::jthread> contenders(kContenders);
    for (std::jthread& contender : contenders) {
      contender = std::jthread([&] {
        std::optional<Ownership> owner;
        all_there.arrive_and_wait();
        try {
          owner.emplace(folder.path(), 6s);
          ++owners;
        } catch (const FolderTaken&) {
          owner.reset();
        }
        all_there.arrive_and_wait();
      });
    }
    contenders.clear();
    ASSERT_EQ(owners, 1);
  }
}

}  // namespace
}  // namespace hcnn::test
