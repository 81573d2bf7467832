package dev.loam.cli.cluster;

import dev.loam.api.Durations;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Whether and how long to follow a run. */
final class WaitOptions {
    static final String EXIT_CODES =
            "%nExits 0 if the Stack is Ready or its deletion has ended, 2 if a plan is held, and 1 on a failure.";

    @Option(names = "--no-wait", description = "Ask for the run, and do not follow it.")
    boolean noWait;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = AsInStacks.class,
            description = "How long to follow the run, which goes on afterwards. Default: 1h.")
    Duration timeout = Duration.ofHours(1);

    static final class AsInStacks implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            if (!text.matches(Durations.FORM)) {
                throw new TypeConversionException("'" + text + "' is not a duration such as 90s or 1h30m");
            }
            return Durations.parse(text);
        }
    }
}
