package dev.loam.kube.state;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.state.StateFormat;
import dev.loam.engine.state.StateSink;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Stores an apply's writes in the cluster, or in a recovery object once the lock is lost. */
record RecordingSink(Site site, StateLock lock, HeadWriter writer) implements StateSink {
    @Override
    public void store(Write write) throws IOException, LostException {
        translate(() -> writer.store(write));
    }

    @Override
    public void confirm() throws IOException, LostException {
        translate(lock::confirm);
    }

    @Override
    public String rescue(Write write) throws IOException {
        Contents stored = writer.contents();
        Set<ResourceInstance> resolved = new HashSet<>(stored.notes());
        resolved.removeAll(write.notes());
        byte[] content = Recovery.encode(StateFormat.encode(stored.snapshot()), write.text(), resolved);
        try {
            String place =
                    new Recoveries(site).save(lock.id(), content, writer.head().kind());
            return "This run's results are saved in %s, and the next run merges them.".formatted(place);
        } catch (StateException failure) {
            throw retry(failure);
        }
    }

    private void translate(Runnable step) throws IOException, LostException {
        try {
            step.run();
        } catch (StateException.Changed lost) {
            throw new LostException(lost.detail());
        } catch (StateException.Unavailable failure) {
            if (failure.namespaceClosed() && !writer.head().exists()) {
                throw new LostException(failure.detail());
            }
            throw retry(failure);
        }
    }

    private IOException retry(StateException failure) {
        Log.warn("%s/%s is not stored yet; trying again. %s"
                .formatted(site.spec().namespace(), site.name(), failure.detail()));
        return new IOException(failure);
    }
}
