package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;

/**
 * How much one source may take. Sizes are in bytes.
 *
 * @param sourceSize a source or a module, packed and unpacked alike
 * @param providerSize a provider, packed and unpacked alike
 * @param cacheSize above this, what has gone unused the longest is removed
 */
public record Limits(long sourceSize, int files, long providerSize, long cacheSize) {
    public static final Limits DEFAULT = new Limits(100L << 20, 20_000, 4L << 30, 20L << 30);
    static final String CACHE_VARIABLE = "LOAM_CACHE_GIB";

    static Limits of(java.util.Map<String, String> environment) {
        String size = environment.getOrDefault(CACHE_VARIABLE, "");
        if (size.isEmpty()) {
            return DEFAULT;
        }
        if (!size.matches("[1-9][0-9]{0,5}")) {
            throw Diagnostic.error(
                            "Invalid setting", CACHE_VARIABLE + " must be a whole number of gibibytes, such as 20.")
                    .exception();
        }
        return new Limits(DEFAULT.sourceSize, DEFAULT.files, DEFAULT.providerSize, Long.parseLong(size) << 30);
    }

    public static DiagnosticException tooLarge(String what, long limit) {
        String size = limit >= 1 << 20 ? (limit >> 20) + " MiB" : limit + " bytes";
        return Diagnostic.error("Source too large", what + " is larger than the limit of " + size + ".")
                .exception();
    }

    void checkFiles(String what, int count) {
        if (count > files) {
            throw Diagnostic.error("Source too large", what + " has more than the limit of " + files + " files.")
                    .exception();
        }
    }
}
