package dev.loam.operator.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactorTest {
    private final Redactor redactor = new Redactor();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hunter2     | xhunter2x and hunter2          | x(hidden)x and (hidden)
            postgres    | postgresql_role.a: user postgres | postgresql_role.a: user (hidden)
            eu          | a["eu"] in europe, 1 eu        | a["(hidden)"] in europe, 1 eu
            7           | a["7"] main.tf:7               | a["(hidden)"] main.tf:7
            pa"ss word  | got "pa\\"ss word"             | got "(hidden)"
            p@ss/word   | https://u:p%40ss%2Fword@host   | https://u:(hidden)@host
            hunter2     | aHVudGVyMg==                   | (hidden)==
            hunter2     | Basic dXNlcjpodW50ZXIyCg==     | Basic (hidden)==
            hunter2     | t=YWI6aHVudGVyMn5-Pz8_.x       | t=(hidden).x
            hunter2     | YUhWdWRHVnlNZz09               | (hidden)
            hunter2     | is 68756E746572320A!           | is (hidden)!
            hunter2     | >68 75 6e 74 65 72 32<         | >(hidden)<
            p@ss word/é | ?q=p%40ss%20word/%c3%a9&r=1    | ?q=(hidden)&r=1
            p@ss word+1 | ?q=p%40ss+word%2B1&r=1         | ?q=(hidden)&r=1
            <a/b>é"c    | "\\u003ca\\/b\\u003e\\u00e9\\"c" | "(hidden)"
            pa"ss word  | x pa\\\\\\"ss word y          | x (hidden) y
            a<b&c"d     | is a&lt;b&amp;c&#34;d.         | is (hidden).
            hunter2     | 50% of deadbeef, aGVsbG8gd29ybGQ | 50% of deadbeef, aGVsbG8gd29ybGQ
            abcabc1     | abcabc1abcabc1                 | (hidden)(hidden)
            """)
    void hidesTheFormsInWhichTextComesBack(String hidden, String text, String shown) {
        redactor.hide(hidden);
        assertThat(redactor.text(text)).isEqualTo(shown);
    }

    @Test
    void hidesOverlappingStringsWholeAndLongOnesLineByLine() {
        redactor.hide("first-middle");
        redactor.hide("middle-last");
        redactor.hide("-----BEGIN KEY-----\nAAAAbbbbCCCC\nDDDDeeeeFFFF\n");
        assertThat(redactor.text("a first-middle-last b\n  DDDDeeeeFFFF")).isEqualTo("a (hidden) b\n  (hidden)");
    }

    @Test
    void hidesEachLineOfAWrappedEncodingAndOneEncodedLineOfMany() {
        String key = IntStream.range(0, 30).mapToObj(number -> "part" + number).collect(Collectors.joining("."));
        redactor.hide(key);
        redactor.hide("first line\nsesame\nlast line");
        byte[] printed = ("key: " + key + "\n").getBytes(StandardCharsets.UTF_8);

        assertThat(Base64.getMimeEncoder().encodeToString(printed).lines())
                .hasSize(4)
                .allMatch(line -> redactor.text(line).matches("\\(hidden\\)=*"));
        assertThat(redactor.text(HexFormat.of().formatHex(printed, 30, 60))).isEqualTo("(hidden)");
        assertThat(redactor.text("sesame, c2VzYW1l")).isEqualTo("(hidden), (hidden)");
    }

    @Test
    void hidesOnlyTheMarkedPartsOfAValue() {
        redactor.hide(Value.object(Map.of(
                "open",
                Value.of("in-the-open"),
                "closed",
                Value.tuple(List.of(Value.of(654321))).marked(Mark.SENSITIVE))));
        assertThat(redactor.isHidden(Value.of("in-the-open"))).isFalse();
        assertThat(redactor.isHidden(Value.object(Map.of("key 654321", Value.of(true)))))
                .isTrue();
        assertThat(redactor.json(new ObjectMapper().valueToTree(List.of(654321, 7, true))))
                .hasToString("[\"(hidden)\",7,true]");
    }

    @Test
    void makesControlCharactersHarmless() {
        assertThat(redactor.text("a\u001b[2J\r\u202eb\n\tc \uD83C\uDF31"))
                .isEqualTo("a\uFFFD[2J\uFFFD\uFFFDb\n\tc \uD83C\uDF31");
    }
}
