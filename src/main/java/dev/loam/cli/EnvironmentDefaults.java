package dev.loam.cli;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Reads a setting such as {@code --data-dir} from {@code LOAM_DATA_DIR}. What asks for consent is never a setting. */
final class EnvironmentDefaults implements IDefaultValueProvider {
    private static final Set<String> SHARED = Set.of("--data-dir", "--cache-gib", "--provider-mirror", "--parallelism");

    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
        if (argument instanceof OptionSpec option
                && !option.inherited()
                && (SHARED.contains(option.longestName())
                        || option.command().name().equals(OperatorCommand.NAME))) {
            String name = option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
            return UserEnvironment.get("LOAM_" + name).orElse(null);
        }
        return null;
    }
}
