package dev.loam.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.address.BlockSet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The compact form's numbered sets of dependencies. A row is an earlier row's number, and the addresses that it adds. Row 0 is empty. */
final class DependencyTable {
    static final String FIELD = "loam_dependencies";

    private final Map<BlockSet, Integer> numbers = new HashMap<>(Map.of(BlockSet.EMPTY, 0));
    private final StringJoiner rows = new StringJoiner(",");

    DependencyTable() {}

    /** A table whose rows follow the other's, and may refer to them. */
    DependencyTable(DependencyTable before) {
        numbers.putAll(before.numbers);
    }

    void add(BlockSet set) {
        Deque<BlockSet> missing = new ArrayDeque<>();
        for (BlockSet layer = set; !numbers.containsKey(layer); layer = layer.base()) {
            missing.push(layer);
        }
        for (BlockSet layer : missing) {
            rows.add(layer.added().stream()
                    .map(member -> "," + RawJson.quote(member.text()))
                    .collect(Collectors.joining("", "[" + numbers.get(layer.base()), "]")));
            numbers.put(layer, numbers.size());
        }
    }

    String field() {
        return ",\"" + FIELD + "\":[" + rows + "]";
    }

    byte[] reference(BlockSet set) {
        return (",\"dependencies\":" + numbers.get(set)).getBytes(UTF_8);
    }
}
