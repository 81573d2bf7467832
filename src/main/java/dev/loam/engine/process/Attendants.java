package dev.loam.engine.process;

import java.util.concurrent.Executors;

/** Platform threads for calls that block in the kernel, which would hold up a virtual thread's carrier. */
final class Attendants {
    static final java.util.concurrent.Executor THREADS = Executors.newCachedThreadPool(Thread.ofPlatform()
            .daemon()
            .name("child-attendant-", 0)
            .stackSize(512 * 1024)
            .factory());

    private Attendants() {}
}
