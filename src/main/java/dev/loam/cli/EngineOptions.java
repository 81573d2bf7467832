package dev.loam.cli;

import dev.loam.engine.install.Limits;
import dev.loam.operator.OperatorSettings;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The settings that the operator and the local commands share. */
public final class EngineOptions {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where caches and working folders go (LOAM_DATA_DIR). Default: ~/.cache/loam.")
    @Nullable
    Path dataDirectory;

    @Option(
            names = "--cache-gib",
            paramLabel = "N",
            converter = Positive.class,
            description = "How many gibibytes of providers, modules and sources to keep (LOAM_CACHE_GIB). Default: "
                    + Limits.DEFAULT_CACHE_GIB + ".")
    int cacheGib = Limits.DEFAULT_CACHE_GIB;

    @Option(
            names = "--provider-mirror",
            paramLabel = "DIR|URL",
            description = "A folder or an HTTPS URL that is the only source of providers (LOAM_PROVIDER_MIRROR).")
    @Nullable
    String providerMirror;

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            converter = Positive.class,
            description = "How many provider calls a run makes at once (LOAM_PARALLELISM). Default: "
                    + OperatorSettings.DEFAULT_PARALLELISM + ".")
    int parallelism = OperatorSettings.DEFAULT_PARALLELISM;

    static final class Positive implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("[1-9][0-9]{0,5}")) {
                throw new TypeConversionException("'" + text + "' is not a whole number above 0");
            }
            return Integer.valueOf(text);
        }
    }

    public int parallelism() {
        return parallelism;
    }

    public Path dataDirectory() {
        return dataDirectory != null
                ? dataDirectory.toAbsolutePath()
                : UserEnvironment.get("XDG_CACHE_HOME")
                        .map(Path::of)
                        .orElseGet(() -> UserEnvironment.home().resolve(".cache"))
                        .resolve("loam");
    }

    public Optional<String> providerMirror() {
        return Optional.ofNullable(providerMirror).filter(mirror -> !mirror.isEmpty());
    }

    public Limits limits() {
        return Limits.withCacheOf(cacheGib);
    }
}
