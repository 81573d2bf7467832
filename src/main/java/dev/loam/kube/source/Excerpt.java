package dev.loam.kube.source;

import dev.loam.engine.install.FileTree;
import dev.loam.engine.install.Limits;
import dev.loam.engine.install.TreePath;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The part of a large source that a destroy may need. It reaches from the root module's folder through each {@code ../} in
 * the text, which finds the local modules and the files that only a provider or a script opens.
 */
final class Excerpt {
    private static final long SMALL = 256 << 10;
    private static final long ROOM_FOR_NAMED = 16 << 20;
    private static final long ROOM_FOR_OTHERS = 1 << 20;

    private static final Pattern CONFIGURATION =
            Pattern.compile("(?s).*(\\.(tf|tofu|tfvars)(\\.json)?|\\.terraform\\.lock\\.hcl)");

    /** The second group is there if the path goes on with something computed. */
    private static final Pattern WAY_UP =
            Pattern.compile("(?<![\\w.])(\\.\\.(?:/[^\\s\"'$%*{}()\\\\,;]*|(?![\\w.])))([$%*{])?");

    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_.+@-]+");

    private final FileTree tree;
    private final String root;
    private final Set<String> reached = new TreeSet<>();
    private final Set<String> kept = new HashSet<>();
    private final Set<String> names = new HashSet<>();
    private final Set<String> prefixes = new HashSet<>();
    private final Deque<String> ahead = new ArrayDeque<>();

    private Excerpt(FileTree tree, String root) {
        this.tree = tree;
        this.root = root;
    }

    /** @param inputs text from outside the source that may name its files */
    static FileTree of(FileTree tree, String root, String inputs) {
        return tree.paths().stream().mapToLong(tree::size).sum() <= SMALL ? tree : new Excerpt(tree, root).take(inputs);
    }

    private FileTree take(String inputs) {
        reach(root);
        scan(inputs, root);
        while (!ahead.isEmpty()) {
            visit(ahead.removeFirst());
        }
        Map<Boolean, List<String>> byBeingNamed = reached.stream()
                .filter(path -> !kept.contains(path))
                .sorted(Comparator.comparingLong(tree::size))
                .collect(Collectors.partitioningBy(path -> names.contains(lastPart(path))));
        List<String> named = byBeingNamed.getOrDefault(true, List.of());
        Map<Boolean, List<String>> byBeingHinted =
                byBeingNamed.getOrDefault(false, List.of()).stream().collect(Collectors.partitioningBy(this::isHinted));
        keep(named, ROOM_FOR_NAMED);
        keep(byBeingHinted.getOrDefault(true, List.of()), ROOM_FOR_NAMED);
        keep(byBeingHinted.getOrDefault(false, List.of()), ROOM_FOR_OTHERS);

        FileTree.Builder excerpt = new FileTree.Builder("the stored source", Limits.DEFAULT);
        excerpt.addAll(
                tree,
                path -> Optional.of(path).filter(_ -> kept.contains(path) || tree.kind(path) == FileTree.Kind.LINK));
        // Validation needs an archive to be there for its hash, which no destroy uses.
        named.stream()
                .filter(path -> !kept.contains(path))
                .forEach(path -> excerpt.add(path, FileTree.Kind.FILE, new byte[0]));
        return excerpt.build();
    }

    /** Whether a computed path or a pattern may name it: the text has its folder's name, or the end of its own. */
    private boolean isHinted(String path) {
        String name = lastPart(path);
        return names.contains(lastPart(TreePath.parent(path)))
                || IntStream.range(1, name.length())
                        .filter(start -> "._-".indexOf(name.charAt(start)) >= 0)
                        .anyMatch(start -> names.contains(name.substring(start)));
    }

    private static String lastPart(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private void visit(String path) {
        String real = tree.resolve(path).orElseThrow();
        if (!real.equals(path)) {
            reach(real);
        }
        boolean isConfiguration = CONFIGURATION.matcher(path).matches();
        if (isConfiguration || tree.kind(path) == FileTree.Kind.PRIVATE) {
            kept.add(real);
        }
        boolean isScript =
                (tree.kind(path) == FileTree.Kind.EXECUTABLE || path.endsWith(".sh")) && tree.size(path) <= SMALL;
        if (isConfiguration || isScript) {
            tree.text(path).ifPresent(text -> scan(text, TreePath.parent(path)));
        }
    }

    /** A path starts at its own file's folder if it is a module's source or follows {@code path.module}, and else at the root. */
    private void scan(String text, String folder) {
        NAME.matcher(text).results().map(MatchResult::group).forEach(names::add);
        WAY_UP.matcher(text)
                .results()
                .forEach(way -> Stream.of(folder, root)
                        .flatMap(start -> tree.resolve(TreePath.join(start, way.group(1))).stream())
                        .forEach(
                                way.group(2) == null || way.group(1).endsWith("/") ? this::reach : this::reachAllFrom));
    }

    private void reach(String fileOrFolder) {
        if (tree.paths().contains(fileOrFolder) && reached.add(fileOrFolder)) {
            ahead.add(fileOrFolder);
        }
        reachAllFrom(fileOrFolder.isEmpty() ? "" : fileOrFolder + "/");
    }

    private void reachAllFrom(String prefix) {
        if (prefixes.add(prefix)) {
            tree.paths().tailSet(prefix).stream()
                    .takeWhile(path -> path.startsWith(prefix))
                    .filter(reached::add)
                    .forEach(ahead::add);
        }
    }

    private void keep(List<String> smallestFirst, long room) {
        long left = room;
        for (String path : smallestFirst) {
            left -= tree.size(path);
            if (left >= 0) {
                kept.add(path);
            }
        }
    }
}
