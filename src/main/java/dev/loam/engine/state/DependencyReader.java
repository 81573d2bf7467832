package dev.loam.engine.state;

import dev.loam.engine.address.Addresses;
import dev.loam.engine.address.BlockSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads objects' dependencies: lists of addresses, or rows of a {@link DependencyTable}. Equal sets become one. */
final class DependencyReader {
    private final FieldReader in;
    private final Map<String, BlockSet.Member> members = new HashMap<>();
    private final Map<BlockSet, BlockSet> lists = new HashMap<>();
    private final List<BlockSet> rows = new ArrayList<>(List.of(BlockSet.EMPTY));

    DependencyReader(FieldReader in) {
        this.in = in;
    }

    void readTable() throws IOException {
        in.array(() -> {
            List<BlockSet> base = new ArrayList<>();
            List<BlockSet.Member> added = new ArrayList<>();
            in.array(() -> base.isEmpty() ? base.add(row()) : added.add(member()));
            if (base.isEmpty()) {
                throw in.mustBe("a row that starts with a number");
            }
            return rows.add(base.getFirst().plus(added));
        });
    }

    BlockSet read() throws IOException {
        if (rows.size() > 1 && in.isNumber()) {
            return row();
        }
        BlockSet list =
                BlockSet.EMPTY.plus(in.array(this::member).stream().distinct().toList());
        return lists.computeIfAbsent(list, _ -> list);
    }

    private BlockSet row() throws IOException {
        return rows.get((int) in.wholeNumber(rows.size() - 1));
    }

    private BlockSet.Member member() throws IOException {
        return members.computeIfAbsent(
                in.string(),
                text -> BlockSet.Member.of(StateFormat.address(text, "dependency", Addresses::resourceBlock)));
    }
}
