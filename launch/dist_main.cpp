#include <csignal>

#include "commands.hpp"
#include "hcnn/base/stop.hpp"
#include "hcnn/comm/mpi.hpp"
#include "hcnn/nn/runtime.hpp"

int main(int argc, char** argv) {
  using namespace hcnn;
  catch_stop_signals();
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file sizes is then reported as a full disk is
  Launch launch;
  const cli::Program program{
      .name = "hcnn-dist",
      .summary = "Trains DNA sequence classifiers, alone or under mpirun.",
      .commands = {train_command(launch), search_command(launch), reproduce_command(launch)},
      .first_is_default = true,
      .describe_build = [] { return mpi_library() + nn::describe_build(); }};
  // Before MPI starts, which --timeout covers too. A mistake waits, so that one rank reports it.
  cli::Action action;
  std::exception_ptr mistake;
  try {
    action = cli::parse(program, std::span(argv, argc));
  } catch (const std::exception&) {
    mistake = std::current_exception();
  }

  MpiSession session(launch.timeout_seconds);
  Communicator& world = session.world();
  launch.world = &world;
  try {
    together(world, [&] {
      if (mistake) std::rethrow_exception(mistake);
      if (launch.trains) session.require_one_job();
    });
    if (launch.trains || world.rank() == 0) action();
    return 0;
  } catch (const GroupError& error) {
    if (world.rank() == 0) cli::report_failure(program.name, error);
    return error.status;
  } catch (const std::exception& error) {
    if (world.size() == 1) return cli::report_failure(program.name, error);
    MpiSession::abort(
        cli::report_failure(std::format("{} (rank {})", program.name, world.rank()), error));
  }
}
