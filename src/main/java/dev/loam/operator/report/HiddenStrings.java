package dev.loam.operator.report;

import dev.loam.engine.value.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds hidden strings in text, also line by line, and in one {@link Encoding} or two. So that a Secret with the value
 * {@code 1} or {@code admin} does not garble every message, a very short string is found only between quotes, and a
 * short or plain word only as a word.
 */
final class HiddenStrings {
    private static final int ANCHOR = 4;
    private static final int SHORTEST_FRAGMENT = 6;
    private static final int SHORTEST_WORD_FRAGMENT = 12;
    private static final int LAYERS = 2;
    private static final int PROBE = 8;

    /** @param origin the hidden string of which {@code text} is a form */
    private record Form(String text, String origin, boolean onlyAsWord) {}

    record Match(int start, int end, String origin) {}

    private final Set<String> whole = new HashSet<>();
    private final Set<String> onlyQuoted = new HashSet<>();
    private final Map<Long, List<Form>> formsByAnchor = new HashMap<>();

    void add(String hidden) {
        if (hidden.isBlank() || !whole.add(hidden)) {
            return;
        }
        String core = hidden.strip();
        if (core.length() < ANCHOR) {
            addQuoted(hidden);
            return;
        }
        Set<String> forms = new HashSet<>(List.of(core, Text.normalize(core), unquoted(core), core.replace(' ', '+')));
        core.lines()
                .map(String::strip)
                .filter(line -> line.length() >= SHORTEST_FRAGMENT && !line.startsWith("-----"))
                .forEach(forms::add);
        for (String form : forms) {
            boolean word = form.length() < SHORTEST_FRAGMENT
                    || (form.length() < SHORTEST_WORD_FRAGMENT && form.chars().allMatch(Character::isLowerCase));
            index(new Form(form, hidden, word));
        }
    }

    /** For an instance key or a map key, which is often a common word. */
    void addQuoted(String hidden) {
        if (!hidden.isEmpty() && onlyQuoted.add(hidden)) {
            String quoted = Text.quote(hidden);
            // The bracket makes a key of one character as long as an anchor.
            index(new Form(quoted.length() < ANCHOR ? "[" + quoted : quoted, hidden, false));
        }
    }

    boolean isExactly(String text) {
        return whole.contains(text) || onlyQuoted.contains(text);
    }

    /**
     * In order of their starts. They may overlap.
     *
     * @param pieces whether an encoded block counts although it holds only a piece, as each line of a wrapped one does
     */
    List<Match> find(String text, boolean pieces) {
        List<Match> matches = formsByAnchor.isEmpty() ? new ArrayList<>() : find(text, LAYERS, false, pieces);
        matches.sort(Comparator.comparingInt(Match::start));
        return matches;
    }

    private List<Match> find(String text, int layers, boolean inBlock, boolean pieces) {
        List<Match> matches = findPlain(text, inBlock);
        if (inBlock && pieces && matches.isEmpty()) {
            pieceOf(text.strip()).ifPresent(origin -> matches.add(new Match(0, text.length(), origin)));
        }
        for (Encoding encoding : layers == 0 ? new Encoding[0] : Encoding.values()) {
            for (Encoding.Reading reading : encoding.read(text)) {
                find(reading.text(), layers - 1, reading.isBlock(), pieces)
                        .forEach(match -> matches.add(
                                new Match(reading.startOf(match.start()), reading.endOf(match.end()), match.origin())));
            }
        }
        return matches;
    }

    /** The hidden string in which the text begins or ends. */
    private Optional<String> pieceOf(String text) {
        int length = Math.min(text.length(), PROBE);
        return Stream.of(text.substring(0, length), text.substring(text.length() - length))
                .filter(probe -> length >= SHORTEST_FRAGMENT && !probe.contains("-----"))
                .flatMap(probe -> whole.stream().filter(hidden -> hidden.contains(probe)))
                .findAny();
    }

    private List<Match> findPlain(String text, boolean withinWords) {
        List<Match> matches = new ArrayList<>();
        for (int at = 0; at + ANCHOR <= text.length(); at++) {
            for (Form form : formsByAnchor.getOrDefault(anchor(text, at), List.of())) {
                int end = at + form.text().length();
                if (text.startsWith(form.text(), at)
                        && !(form.onlyAsWord() && !withinWords && (inWord(text, at - 1) || inWord(text, end)))) {
                    boolean quoted = text.charAt(end - 1) == '"' && onlyQuoted.contains(form.origin());
                    matches.add(
                            quoted
                                    ? new Match(text.indexOf('"', at) + 1, end - 1, form.origin())
                                    : new Match(at, end, form.origin()));
                }
            }
        }
        return matches;
    }

    private void index(Form form) {
        if (form.text().length() >= ANCHOR) {
            formsByAnchor
                    .computeIfAbsent(anchor(form.text(), 0), _ -> new ArrayList<>(1))
                    .add(form);
        }
    }

    private static long anchor(String text, int start) {
        long packed = 0;
        for (int at = start; at < start + ANCHOR; at++) {
            packed = packed * 65_599 + text.charAt(at);
        }
        return packed;
    }

    private static boolean inWord(String text, int at) {
        return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
    }

    private static String unquoted(String text) {
        String quoted = Text.quote(text);
        return quoted.substring(1, quoted.length() - 1);
    }
}
