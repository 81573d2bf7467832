package dev.loam.cli;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Ends the process. Java's own ways first wait 0.3 s for the threads that poll sockets, which never end. */
final class Exit {
    private static volatile @Nullable CompletableFuture<MethodHandle> direct;

    private Exit() {}

    /** For a command that may use a socket. Linking takes a while, so it goes on beside the command. */
    static void prepare() {
        direct = CompletableFuture.supplyAsync(
                () -> {
                    Linker linker = Linker.nativeLinker();
                    return linker.downcallHandle(
                            linker.defaultLookup().findOrThrow("_exit"),
                            FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT));
                },
                Thread.ofPlatform().daemon()::start);
    }

    static void now(int code) {
        CompletableFuture<MethodHandle> prepared = direct;
        if (prepared == null) {
            Runtime.getRuntime().halt(code);
        } else {
            try {
                prepared.join().invokeExact(code);
            } catch (Throwable _) {
                Runtime.getRuntime().halt(code);
            }
        }
    }
}
