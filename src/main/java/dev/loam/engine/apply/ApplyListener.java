package dev.loam.engine.apply;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.plan.Action;

/** Hears of an apply as it goes, from many threads. A replace is a delete and a create. */
public interface ApplyListener {
    default void started(ObjectAddress address, Action action) {}

    default void finished(ObjectAddress address, Action action, boolean succeeded) {}

    /** A line that a provisioner printed. There are none if its arguments hold a hidden value. */
    default void printed(ResourceInstance address, String line) {}
}
