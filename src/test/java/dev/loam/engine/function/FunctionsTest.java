package dev.loam.engine.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.files.Folder;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.ExpressionOracle;
import dev.loam.engine.hcl.ExpressionOracle.Case;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.hcl.LocalsScope;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What tofu cannot be asked: limits, the secret mark, confinement and impure results. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FunctionsTest {
    private static final String SECRET = "hunter2(%{*\"";

    @TempDir
    Path directory;

    private Value evaluate(String expression) {
        return new LocalsScope(directory, Map.of("secret", Value.of(SECRET).marked(Mark.SECRET))).evaluate(expression);
    }

    private static Value call(Functions.Context context, String name, Value... arguments) {
        Expression.Call call = (Expression.Call) Hcl.parseExpression(new SourceFile("call", name + "()"));
        return ((HclFunction.Eager) new Functions(context).find(call, new LocalsScope(Map.of())))
                .call(List.of(arguments));
    }

    private Functions.Context applying(Folder folder) {
        return new Functions.Context(
                folder,
                true,
                Optional.of(Instant.parse("2031-03-07T04:05:06.7Z")),
                Optional.of("/home/me"),
                new Cancellation());
    }

    @Test
    void noMessageQuotesAHiddenArgument() throws IOException {
        Files.writeString(directory.resolve("sample.txt"), "${name + 1}${name.a}${tonumber(name)}");
        int refusals = 0;
        for (Case ordinary : ExpressionOracle.lines("calls.txt")) {
            String text = ordinary.title();
            for (Expression argument :
                    ((Expression.Call) Hcl.parseExpression(new SourceFile("call", text))).arguments()) {
                for (String hidden : List.of(
                        "local.secret",
                        "[local.secret]",
                        "{ name = local.secret }",
                        "{ (local.secret) = [[]] }",
                        "\"$${${local.secret}\"")) {
                    String expression = text.substring(0, argument.range().start())
                            + hidden
                            + text.substring(argument.range().end());
                    try {
                        evaluate(expression);
                    } catch (DiagnosticException failure) {
                        refusals++;
                        failure.diagnostics()
                                .forEach(diagnostic -> assertThat(DiagnosticText.render(diagnostic, false))
                                        .as(expression)
                                        .doesNotContain("hunter2"));
                    }
                }
            }
        }
        assertThat(refusals).isGreaterThan(500);
    }

    @Test
    void theSecretMarkTravelsAndChangesNoVerdict() throws IOException {
        Files.writeString(directory.resolve("t"), "${name}");
        for (String expression : List.of(
                "upper(local.secret)",
                "nonsensitive(sensitive(local.secret))",
                "ephemeralasnull(local.secret)",
                "templatefile(\"t\", { name = local.secret })",
                "templatestring(\"$${a}\", { a = local.secret })",
                "yamlencode([local.secret])")) {
            Value result = evaluate(expression);
            assertThat(result.marks()).as(expression).containsExactly(Mark.SECRET);
            assertThat(result.isNull()).isFalse();
        }
        assertThat(evaluate("issensitive(local.secret)")).isEqualTo(BoolValue.FALSE);
        assertThat(evaluate("templatefile(\"t\", { name = sensitive(1) })").marks())
                .containsExactly(Mark.SENSITIVE);
    }

    @Test
    void refusesResultsPastTheLimits() {
        String laughs = "a0: &a0 [1]\\n"
                + IntStream.range(1, 40)
                        .mapToObj(n -> "a%d: &a%d [*a%d, *a%d]\\n".formatted(n, n, n - 1, n - 1))
                        .collect(Collectors.joining());
        for (String expression : List.of(
                "format(\"%999999999s\", \"\")",
                "format(\"%.99999999f\", 1)",
                "indent(99999999, \"\\n\\n\")",
                "replace(format(\"%99999s\", \"\"), \" \", format(\"%99999s\", \"\"))",
                "replace(format(\"%99999s\", \"\"), \"\", format(\"%99999s\", \"\"))",
                "join(format(\"%999999s\", \"\"), range(1024))",
                "setproduct(range(1024), range(1024), range(1024))",
                "yamldecode(\"" + laughs + "\")",
                "yamldecode(\"" + "[".repeat(20_000) + "\")")) {
            assertThatThrownBy(() -> evaluate(expression)).as(expression).hasMessageContaining("limit");
        }
        assertThatThrownBy(() -> call(applying(Folder.unconfined(directory)), "bcrypt", Value.of("a"), Value.of(31)))
                .hasMessageContaining("limit");
    }

    @Test
    @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void foldsCaseInAnyRangeWithoutHanging() {
        assertThat(evaluate("regex(\"(?i)[\\u0080-\\uffff]+\", \"aÉé\")")).isEqualTo(Value.of("Éé"));
        assertThat(evaluate("regex(\"(?i)[\\\\x{100}-\\\\x{1c88}]|b\", \"\\u1c81B\")"))
                .isEqualTo(Value.of("B"));
        assertThat(evaluate("regex(\"(?i)\\\\p{Cyrillic}\", \"я\")")).isEqualTo(Value.of("я"));
        assertThatThrownBy(() -> evaluate("regex(\"(?i)\\u1c80\", \"\")")).hasMessageContaining("U+1C80");
    }

    @Test
    void templatesRecurseToTheLimitOnASmallStack() throws Exception {
        String call = "templatefile(\"down\", { n = n - 1 })";
        Files.writeString(
                directory.resolve("down"),
                "%{ for _ in range(signum(n)) }${" + "lower(".repeat(30) + call + ")".repeat(30) + "}%{ endfor }x");
        var result =
                new java.util.concurrent.FutureTask<>(() -> evaluate("length(templatefile(\"down\", { n = 1000 }))"));
        Thread.ofPlatform().stackSize(1 << 20).start(result);
        assertThat(result.get()).isEqualTo(Value.of(1001));
        assertThatThrownBy(() -> evaluate("templatefile(\"down\", { n = 2000 })"))
                .hasMessageContaining("recursion limit");
    }

    @Test
    void filesStayInsideAConfinedFolder() throws IOException {
        Path root = Files.createDirectories(directory.resolve("root"));
        Files.writeString(directory.resolve("outside"), "x");
        Files.writeString(root.resolve("inside"), "y");
        Functions.Context context = applying(Folder.confined(root, root));
        assertThat(call(context, "fileset", Value.of(root.toString()), Value.of("**")))
                .isEqualTo(Value.set(Type.STRING, List.of(Value.of("inside"))));
        Files.createSymbolicLink(root.resolve("link"), directory.resolve("outside"));
        for (String name : List.of("file", "filebase64", "filesha256", "fileexists")) {
            for (String path : List.of("../outside", "link", directory + "/outside")) {
                assertThatThrownBy(() -> call(context, name, Value.of(path))).hasMessageContaining("cannot be read");
            }
        }
        assertThatThrownBy(() -> call(context, "fileset", Value.of("."), Value.of("../*")))
                .hasMessageContaining("cannot be read");
    }

    @Test
    void longLoopsObeyTheCancellation() {
        Functions.Context context = applying(Folder.unconfined(directory));
        context.cancellation().cancel("Stop.");
        Value numbers = evaluate("range(1000)");
        assertThatThrownBy(() -> call(context, "setproduct", numbers, numbers))
                .isInstanceOf(Cancellation.CancelledException.class);
    }

    @Test
    void resultsThatDependOnTheRun() {
        Functions.Context context = applying(Folder.unconfined(directory));
        assertThat(call(context, "plantimestamp")).isEqualTo(Value.of("2031-03-07T04:05:06Z"));
        assertThat(call(context, "pathexpand", Value.of("~/a"))).isEqualTo(Value.of("/home/me/a"));
        assertThat(Shapes.text(call(context, "timestamp"))).matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");
        assertThat(call(context, "uuid")).isNotEqualTo(call(context, "uuid"));
        String hash = Shapes.text(call(context, "bcrypt", Value.of("é"), Value.of(5)));
        assertThat(hash).startsWith("$2a$05$");
        assertThat(OpenBSDBCrypt.checkPassword(hash, "é".toCharArray())).isTrue();
    }

    @Test
    void decryptsAsTofuDoes() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        KeyPair pair = generator.generateKeyPair();
        @SuppressWarnings("InsecureCryptoUsage") // The function is defined with this padding.
        Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
        cipher.init(Cipher.ENCRYPT_MODE, pair.getPublic());
        String message = Base64.getEncoder().encodeToString(cipher.doFinal("é".getBytes(StandardCharsets.UTF_8)));
        byte[] pkcs8 = pair.getPrivate().getEncoded();
        byte[] pkcs1 = PrivateKeyInfo.getInstance(pkcs8)
                .parsePrivateKey()
                .toASN1Primitive()
                .getEncoded();
        List<Case> cases = Stream.of(pem("PRIVATE KEY", pkcs8), pem("RSA PRIVATE KEY", pkcs1))
                .map(key -> Case.of("rsadecrypt(\"%s\", %s)".formatted(message, Text.quote(key))))
                .toList();
        assertThat(ExpressionOracle.compare(directory, cases).agrees().refused())
                .isZero();
    }

    private static String pem(String type, byte[] content) {
        return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(type, Base64.getMimeEncoder().encodeToString(content), type);
    }

    @Test
    void aFailedTryGivesEachReason() {
        assertThatThrownBy(() -> evaluate("try(try({}.first), tonumber(\"second\"))"))
                .hasMessageContaining("first")
                .hasMessageContaining("tonumber");
        assertThatThrownBy(() -> evaluate("uper(1)")).hasMessageContaining("Did you mean \"upper\"?");
    }
}
