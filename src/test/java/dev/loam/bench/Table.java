package dev.loam.bench;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Markdown table that is printed row by row. */
final class Table {
    private Table() {}

    static void begin(String title, String... columns) {
        System.out.printf("%n%s%n%n", title);
        row((Object[]) columns);
        System.out.println("| --- |" + " --: |".repeat(columns.length - 1));
    }

    static void row(Object... cells) {
        System.out.println(Stream.of(cells).map(Table::text).collect(Collectors.joining(" | ", "| ", " |")));
    }

    /** Such as {@code 0.77 / 0.081 = **9.5**}. */
    static String ratio(double first, double second) {
        return "%s / %s = **%.1f**".formatted(text(first), text(second), first / second);
    }

    static String text(Object cell) {
        return cell instanceof Double number
                ? String.format(
                        Locale.ROOT,
                        number >= 100 ? "%.0f" : number >= 10 ? "%.1f" : number >= 1 ? "%.2f" : "%.3f",
                        number)
                : cell.toString();
    }
}
