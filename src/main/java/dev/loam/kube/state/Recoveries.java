package dev.loam.kube.state;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.state.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A state's recovery objects: beside it, or in the operator's namespace if its own was terminating. */
record Recoveries(Site site) {
    record Found(SideObjects place, KubeObject object, Recovery recovery) {}

    /** Returns where it is. */
    String save(String holder, byte[] content, StateKind kind) {
        byte[] payload = site.sealer().seal(content);
        String key = Names.sha256(holder).substring(0, 10);
        SideObjects place = SideObjects.beside(site);
        try {
            place.store(Part.RECOVERY, key, payload, UnaryOperator.identity());
            unprotectIfReleased();
        } catch (StateException.Unavailable failure) {
            if (!failure.namespaceClosed()) {
                throw failure;
            }
            place = SideObjects.inRefuge(site);
            place.store(Part.RECOVERY, key, payload, UnaryOperator.identity());
        }
        // Only a hint for reads without the lock: whoever locks looks for the objects themselves.
        Log.attempt(
                "flag recovered results",
                () -> site.shelf(kind)
                        .changeMetadata(site.name(), head -> head.withAnnotation(Head.RECOVERY, Names.random())));
        return place.drawer().shelf().describe(place.drawer().name(Part.RECOVERY, key));
    }

    /** The Stack may have been deleted while this holder was paused, and then nothing would take a finalizer off. */
    private void unprotectIfReleased() {
        if (Leases.get(site).flatMap(Metadata::owner).isEmpty()
                && site.shelf(site.spec().kind())
                        .getMetadata(site.name())
                        .flatMap(Metadata::owner)
                        .isEmpty()) {
            Drawer drawer = site.drawer(StateKind.SECRET);
            drawer.list().stream()
                    .filter(KubeObject::isProtected)
                    .forEach(object -> drawer.shelf().changeMetadata(object.name(), Metadata::released));
        }
    }

    /** Oldest first. */
    List<Found> find(SideObjects place, List<KubeObject> listed) {
        return listed.stream()
                .filter(Part.RECOVERY::is)
                .sorted(Comparator.comparing(KubeObject::created))
                .flatMap(object -> place.load(object.name()).stream())
                .map(loaded -> new Found(
                        place,
                        loaded.object(),
                        Recovery.decode(site.sealer().open(loaded.payload()).content())))
                .toList();
    }

    /** Merges and removes all that it can. Returns a sentence on each that is left. */
    List<String> merge(HeadWriter writer, List<KubeObject> listed) {
        String flag = writer.head().object().annotation(Head.RECOVERY);
        List<Found> all = new ArrayList<>(find(SideObjects.beside(site), listed));
        if (site.isOwner() && writer.head().object().isBeingDeleted()) {
            all.addAll(find(SideObjects.inRefuge(site), site.refuge().list()));
        }
        List<String> left = new ArrayList<>();
        for (Found found : all) {
            List<String> conflicts =
                    found.recovery().conflicts(writer.contents().snapshot());
            if (conflicts.isEmpty()) {
                merge(writer, found);
            } else {
                left.add(
                        "A run that lost the lock saved its results to %s, and the state has since changed %s in another way."
                                .formatted(
                                        found.place()
                                                .drawer()
                                                .shelf()
                                                .describe(found.object().name()),
                                        conflicts.stream().limit(5).collect(Collectors.joining(", "))));
            }
        }
        String wanted = left.isEmpty() ? "" : flag.isEmpty() ? Names.random() : flag;
        writer.changeMetadata(head ->
                head.annotation(Head.RECOVERY).equals(flag) ? head.withAnnotation(Head.RECOVERY, wanted) : head);
        return left;
    }

    /** Takes all that does not conflict, and drops the rest. */
    void merge(HeadWriter writer, Found found) {
        Contents current = writer.contents();
        Snapshot merged = found.recovery().mergeInto(current.snapshot());
        Set<ResourceInstance> notes = new HashSet<>(current.notes());
        if (notes.removeAll(found.recovery().resolved())
                || merged.serial() != current.snapshot().serial()) {
            writer.replace(merged, Set.copyOf(notes));
        }
        found.place().deleteIfUnchanged(found.object());
    }
}
