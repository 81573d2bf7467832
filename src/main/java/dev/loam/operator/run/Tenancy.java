package dev.loam.operator.run;

import dev.loam.engine.process.Tenant;
import dev.loam.kube.source.StackFolder;
import dev.loam.operator.schedule.MemoryBudget;
import java.nio.file.Path;

/** What one run takes of the pod's memory and disk. Close it once the run's processes have ended. */
final class Tenancy implements Tenant, AutoCloseable {
    private final RunContext context;
    private final StackFolder folder;
    private final MemoryBudget.Share memory;
    private volatile boolean filledDisk;

    Tenancy(RunContext context, StackFolder folder) {
        this.context = context;
        this.folder = folder;
        memory = context.services
                .memory()
                .open(context.stack.namespace(), context.stack.getMetadata().getUid(), context.cancellation);
    }

    @Override
    public String team() {
        return context.stack.namespace();
    }

    @Override
    public Runnable awaitMemory(Path provider) {
        return memory.await(MemoryBudget.estimate(provider));
    }

    @Override
    public void filledDisk() {
        filledDisk = true;
    }

    @Override
    public void close() {
        memory.close();
        if (filledDisk) {
            context.journal.warning(
                    "FolderEmptied", "The Stack's folder was past its limit, so the next run starts with a new one.");
            folder.delete();
        }
    }
}
