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
    public static final int DEFAULT_CACHE_GIB = 20;
    public static final Limits DEFAULT = withCacheOf(DEFAULT_CACHE_GIB);

    public static Limits withCacheOf(int gibibytes) {
        return new Limits(100L << 20, 20_000, 4L << 30, (long) gibibytes << 30);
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
