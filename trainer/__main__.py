import sys

from asciicam.cli.quiet import silence_native_errors
from asciicam.errors import AsciicamError, report
from trainer import commands
from trainer.arguments import UsageError, parse

if __name__ == "__main__":
    args = parse(sys.argv[1:])
    silence_native_errors()  # TensorFlow logs before it reads any setting that would stop it
    try:
        getattr(commands, args.command.replace("-", "_"))(args)
    except ModuleNotFoundError as error:
        report(f"{error.name} is not installed; install asciicam with its `train` extra", "trainer")
        sys.exit(1)
    except (AsciicamError, OSError) as error:
        report(str(error), "trainer")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except KeyboardInterrupt:
        report("interrupted; `train` goes on from its last checkpoint when run with the same options", "trainer")
        sys.exit(130)
