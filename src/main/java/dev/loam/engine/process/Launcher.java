package dev.loam.engine.process;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The one place where child processes start. */
public final class Launcher {
    private final Spawner spawner;

    Launcher(Spawner spawner) {
        this.spawner = spawner;
    }

    /** For the local command: children have the user's own rights. */
    public static Launcher direct() {
        return new Launcher(new DirectSpawner());
    }

    /**
     * For the operator. Throws a diagnostic that says why if this kernel cannot hold children in.
     *
     * @param hidden what children must not read even if it is in a system folder, besides this process's usual credentials
     */
    public static Launcher sandboxed(Path... hidden) {
        return sandboxed(SystemFiles.USUAL, List.of(hidden));
    }

    static Launcher sandboxed(List<Path> system, List<Path> hidden) {
        try {
            List<Path> all = new ArrayList<>(hidden);
            all.addAll(SystemFiles.privateTo(System.getenv()));
            Launcher launcher = new Launcher(Sandbox.onThisSystem(SystemFiles.without(system, all)));
            launcher.tryOut();
            return launcher;
        } catch (IOException failure) {
            throw Diagnostic.error(
                            "Providers cannot be sandboxed here",
                            "The sandbox needs Linux 5.13 or newer with Landlock and seccomp, on x86_64 or aarch64. "
                                    + failure.getMessage())
                    .exception();
        }
    }

    /** In bytes: the container's limit or else the machine's memory, unless {@code -XX:MaxRAM} says less. */
    public static long totalMemory() {
        long total =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        try {
            return Math.min(
                    total,
                    Long.parseLong(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                            .getVMOption("MaxRAM")
                            .getValue()));
        } catch (IllegalArgumentException noSuchOption) {
            return total;
        }
    }

    private void tryOut() throws IOException {
        try (Children children = open(new ChildContext(Path.of("/"), Map.of(), List.of(), List.of()))) {
            Children.Exit exit = children.run(
                    List.of("/bin/sh", "-c", ":"), Optional.empty(), Map.of(), _ -> {}, new Cancellation());
            if (exit.code() != 0) {
                throw new IOException(
                        "A shell in it ended with exit code %d. %s".formatted(exit.code(), exit.output()));
            }
        }
    }

    public Children open(ChildContext context) {
        return new Children(spawner, context);
    }
}
