package dev.loam.engine.hcl;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueMsgpack;
import dev.loam.engine.value.ValuePath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.msgpack.core.MessageFormat;

/** Reads a planned object from tofu's plan file, which unlike its JSON keeps the types and refinements of unknowns. */
public final class SavedPlan {
    private static final int RESOURCE_CHANGES = 3;
    private static final int ADDRESS = 13;
    private static final int CHANGE = 9;
    private static final int VALUES = 2;
    private static final int SENSITIVE_AFTER = 4;

    private final Map<String, UnknownFieldSet> changes = new HashMap<>();

    public SavedPlan(Path file) {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            UnknownFieldSet plan = UnknownFieldSet.parseFrom(zip.getInputStream(zip.getEntry("tfplan")));
            for (UnknownFieldSet resource : messages(plan, RESOURCE_CHANGES)) {
                changes.put(
                        bytes(resource, ADDRESS).getFirst().toStringUtf8(),
                        messages(resource, CHANGE).getFirst());
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** With its sensitive marks. */
    public Value planned(String address, Type type) {
        UnknownFieldSet change = changes.get(address);
        List<ValuePath> sensitive =
                messages(change, SENSITIVE_AFTER).stream().map(SavedPlan::path).toList();
        return Marks.apply(decode(messages(change, VALUES).getLast(), type), sensitive, Mark.SENSITIVE);
    }

    private static ValuePath path(UnknownFieldSet message) {
        ValuePath path = ValuePath.ROOT;
        for (UnknownFieldSet step : messages(message, 1)) {
            path = step.hasField(2)
                    ? path.index(key(messages(step, 2).getFirst()))
                    : path.attribute(bytes(step, 1).getFirst().toStringUtf8());
        }
        return path;
    }

    /** A key is written without its type. */
    private static Value key(UnknownFieldSet value) {
        byte first = bytes(value, 1).getFirst().byteAt(0);
        return decode(value, MessageFormat.valueOf(first).getValueType().isStringType() ? Type.STRING : Type.NUMBER);
    }

    private static Value decode(UnknownFieldSet value, Type type) {
        return ValueMsgpack.decode(bytes(value, 1).getFirst().toByteArray(), type);
    }

    private static List<ByteString> bytes(UnknownFieldSet message, int field) {
        return message.getField(field).getLengthDelimitedList();
    }

    private static List<UnknownFieldSet> messages(UnknownFieldSet message, int field) {
        List<UnknownFieldSet> messages = new ArrayList<>();
        for (ByteString encoded : bytes(message, field)) {
            try {
                messages.add(UnknownFieldSet.parseFrom(encoded));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return messages;
    }
}
