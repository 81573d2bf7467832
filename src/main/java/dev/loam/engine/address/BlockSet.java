package dev.loam.engine.address;

import dev.loam.engine.cache.Sha256;
import dev.loam.engine.value.Text;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that something depends on, as a smaller such set and what it adds. So a chain of N blocks takes room for N, and
 * not for N squared. Two sets are compared by a 128-bit digest of their members, however each was built.
 */
public final class BlockSet {
    public static final BlockSet EMPTY = new BlockSet();

    private static final Comparator<Member> ORDER = Comparator.comparing(Member::text, Text.ORDER);

    /** Costly to make, so make one for each block and use it in all sets. */
    public record Member(ResourceBlock block, String text, long high, long low) {
        public static Member of(ResourceBlock block) {
            String text = block.toString();
            ByteBuffer digest = ByteBuffer.wrap(Sha256.start().digest(text.getBytes(StandardCharsets.UTF_8)));
            return new Member(block, text, digest.getLong(), digest.getLong());
        }
    }

    private final BlockSet base;
    private final List<Member> added;
    private final int size;
    private final long textLength;
    private final long high;
    private final long low;

    private BlockSet() {
        base = this;
        added = List.of();
        size = 0;
        textLength = high = low = 0;
    }

    private BlockSet(BlockSet base, List<Member> added) {
        this.base = base;
        this.added = List.copyOf(added);
        size = base.size + added.size();
        textLength = base.textLength
                + added.stream().mapToLong(member -> member.text().length()).sum();
        high = base.high + added.stream().mapToLong(Member::high).sum();
        low = base.low + added.stream().mapToLong(Member::low).sum();
    }

    public static BlockSet of(Stream<ResourceBlock> blocks) {
        return EMPTY.plus(blocks.distinct().map(Member::of).toList());
    }

    /** @param others distinct, and none of them in this set */
    public BlockSet plus(List<Member> others) {
        return others.isEmpty() ? this : new BlockSet(this, others);
    }

    public BlockSet union(BlockSet other) {
        if (other.isEmpty() || equals(other)) {
            return this;
        }
        Set<String> present = members().stream().map(Member::text).collect(Collectors.toSet());
        return plus(other.members().stream()
                .filter(member -> !present.contains(member.text()))
                .toList());
    }

    public BlockSet base() {
        return base;
    }

    public List<Member> added() {
        return added;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public int size() {
        return size;
    }

    /** Of all its addresses together. */
    public long textLength() {
        return textLength;
    }

    /** In no particular order. */
    public Stream<ResourceBlock> blocks() {
        return members().stream().map(Member::block);
    }

    public List<String> sortedTexts() {
        return members().stream().sorted(ORDER).map(Member::text).toList();
    }

    private List<Member> members() {
        List<Member> all = new ArrayList<>(size);
        for (BlockSet layer = this; !layer.isEmpty(); layer = layer.base) {
            all.addAll(layer.added);
        }
        return all;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BlockSet set && size == set.size && high == set.high && low == set.low;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(low);
    }

    @Override
    public String toString() {
        return sortedTexts().toString();
    }
}
