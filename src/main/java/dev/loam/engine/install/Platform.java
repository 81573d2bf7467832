package dev.loam.engine.install;

import java.util.Locale;

/** An operating system and a processor, by Go's names. */
public record Platform(String os, String arch) {
    public static final Platform CURRENT = new Platform(
            System.getProperty("os.name").startsWith("Mac")
                    ? "darwin"
                    : System.getProperty("os.name").toLowerCase(Locale.ROOT),
            switch (System.getProperty("os.arch")) {
                case "x86_64" -> "amd64";
                case "aarch64" -> "arm64";
                case String other -> other;
            });

    @Override
    public String toString() {
        return os + "_" + arch;
    }
}
