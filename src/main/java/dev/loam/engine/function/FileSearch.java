package dev.loam.engine.function;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.files.Folder;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueLimits;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The walk behind {@code fileset}. It reads only the directories that the pattern can reach. */
final class FileSearch {
    private static final int MOST_ALTERNATIVES = 10_000;

    private record Step(String path, int segment) {}

    private final Folder folder;
    private final Cancellation cancellation;
    private final Set<String> found = new HashSet<>();
    private long visits;

    private FileSearch(Functions.Context context) {
        this.folder = context.folder();
        this.cancellation = context.cancellation();
    }

    /** The regular files that match, relative to the directory. */
    static List<String> find(Functions.Context context, String directory, String pattern) throws IOException {
        FileSearch search = new FileSearch(context);
        String base = SlashPaths.absolute(context.folder(), directory);
        for (String alternative : expandBraces(SlashPaths.clean("./" + directory + "/" + pattern))) {
            search.walk(
                    directory.startsWith("/")
                            ? "/"
                            : context.folder().workingDirectory().toString(),
                    SlashPaths.parts(alternative));
        }
        return search.found.stream()
                .map(path -> SlashPaths.relative(base, path))
                .toList();
    }

    private void walk(String base, List<String> segments) throws IOException {
        List<Glob> globs = segments.stream().map(Glob::new).toList();
        Set<Step> seen = new HashSet<>();
        Deque<Step> pending = new ArrayDeque<>(List.of(new Step(base, 0)));
        while (!pending.isEmpty()) {
            cancellation.check();
            Step step = pending.pop();
            if (!seen.add(step)) {
                continue;
            }
            ValueLimits.checkElements(++visits);
            String path = step.path();
            int next = step.segment() + 1;
            if (step.segment() == segments.size()) {
                if (folder.kind(path) == Folder.Kind.FILE) {
                    found.add(path);
                }
                continue;
            }
            String segment = segments.get(step.segment());
            if (globs.get(step.segment()).isLiteral()) {
                pending.push(new Step(SlashPaths.clean(path + "/" + segment), next));
            } else if (folder.kind(path) == Folder.Kind.DIRECTORY) {
                boolean deep = segment.equals("**");
                if (deep) {
                    pending.push(new Step(path, next));
                }
                for (String name : folder.list(path)) {
                    String child = SlashPaths.clean(path + "/" + name);
                    if (deep) {
                        pending.push(new Step(child, step.segment()));
                    }
                    if (deep
                            ? next == segments.size()
                            : globs.get(step.segment()).matches(name)) {
                        pending.push(new Step(child, next));
                    }
                }
            }
        }
    }

    private static List<String> expandBraces(String pattern) {
        List<String> expanded = new ArrayList<>();
        Deque<String> pending = new ArrayDeque<>(List.of(pattern));
        for (int count = 0; !pending.isEmpty(); count++) {
            if (count > MOST_ALTERNATIVES) {
                throw new ValueException(
                        "the pattern has more than the limit of " + MOST_ALTERNATIVES + " alternatives");
            }
            String text = pending.pop();
            List<Integer> cuts = firstBraces(text);
            if (cuts.isEmpty()) {
                expanded.add(text);
            }
            for (int cut = 1; cut < cuts.size(); cut++) {
                pending.push(text.substring(0, cuts.getFirst())
                        + text.substring(cuts.get(cut - 1) + 1, cuts.get(cut))
                        + text.substring(cuts.getLast() + 1));
            }
        }
        return expanded;
    }

    /** The places of the first opening brace, its commas and its closing brace. */
    private static List<Integer> firstBraces(String text) {
        List<Integer> cuts = new ArrayList<>();
        int depth = 0;
        for (int at = 0; at < text.length(); at += text.charAt(at) == '\\' ? 2 : 1) {
            char symbol = text.charAt(at);
            depth += symbol == '{' ? 1 : 0;
            if (depth == 1 && (symbol == '{' || symbol == ',' || symbol == '}')) {
                cuts.add(at);
            }
            if (symbol == '}' && --depth <= 0) {
                break;
            }
        }
        if (depth != 0) {
            throw new ValueException("the pattern has a brace without its partner");
        }
        return cuts;
    }
}
