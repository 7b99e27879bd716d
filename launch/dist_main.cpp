#include "commands.hpp"
#include "hcnn/comm/mpi.hpp"

int main(int argc, char** argv) {
  using namespace hcnn;
  MpiSession session;
  Communicator& world = session.world();
  const cli::Program program{.name = "hcnn-dist",
                             .summary = "Trains DNA sequence classifiers, alone or under mpirun.",
                             .commands = {train_command(world), reproduce_command(world)},
                             .first_is_default = true};
  try {
    cli::Action action;
    together(world,
             [&] { action = cli::parse(program, std::span(argv, argc), world.rank() == 0); });
    action();
    return 0;
  } catch (const GroupError& error) {
    if (world.rank() == 0) cli::report_failure(program.name, error);
    world.gather("");  // the first rank to exit has the launcher end the others
    return error.status;
  } catch (const std::exception& error) {
    if (world.size() == 1) return cli::report_failure(program.name, error);
    MpiSession::abort(
        cli::report_failure(std::format("{} (rank {})", program.name, world.rank()), error));
  }
}
