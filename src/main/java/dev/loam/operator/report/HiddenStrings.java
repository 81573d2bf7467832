package dev.loam.operator.report;

import dev.loam.engine.value.Text;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds hidden strings in text, also quoted, in base64, URL-encoded, or line by line. So that a Secret with the value
 * {@code 1} or {@code admin} does not garble every message, a very short string is found only between quotes, and a
 * short or plain word only as a word.
 */
final class HiddenStrings {
    private static final int ANCHOR = 4;
    private static final int SHORTEST_FRAGMENT = 6;
    private static final int SHORTEST_WORD_FRAGMENT = 12;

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
        Set<String> forms = new HashSet<>(List.of(
                core,
                Text.normalize(core),
                unquoted(core),
                URLEncoder.encode(core, StandardCharsets.UTF_8),
                Base64.getEncoder().withoutPadding().encodeToString(hidden.getBytes(StandardCharsets.UTF_8))));
        core.lines()
                .map(String::strip)
                .filter(line -> line.length() >= 2 * ANCHOR && !line.startsWith("-----"))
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

    /** In order of their starts. They may overlap. */
    List<Match> find(String text) {
        List<Match> matches = new ArrayList<>();
        for (int at = 0; !formsByAnchor.isEmpty() && at + ANCHOR <= text.length(); at++) {
            for (Form form : formsByAnchor.getOrDefault(anchor(text, at), List.of())) {
                int end = at + form.text().length();
                if (text.startsWith(form.text(), at)
                        && !(form.onlyAsWord() && (inWord(text, at - 1) || inWord(text, end)))) {
                    boolean quoted = text.charAt(end - 1) == '"' && onlyQuoted.contains(form.origin());
                    matches.add(
                            quoted
                                    ? new Match(text.indexOf('"', at) + 1, end - 1, form.origin())
                                    : new Match(at, end, form.origin()));
                }
            }
        }
        matches.sort(Comparator.comparingInt(Match::start));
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
