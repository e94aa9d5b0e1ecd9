package dev.evenkeel.internal.input;

import dev.evenkeel.internal.json.InputLimits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;

/** The characters of one input, whatever its encoding. It stops a parser that reads too far without a result. */
final class Text extends Reader {
    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final int BUFFER_BYTES = 1 << 16;

    private final Reader source;
    private long position;
    private long lastToken;
    private int line = 1;
    private int linesRead = 1;
    private int lineOfControlCharacter;

    Text(Reader source) {
        this.source = source;
    }

    /** Unpacks gzip, and tells UTF-16, which PowerShell writes, by its byte order mark or its zero bytes. */
    static Reader decode(InputStream bytes) throws IOException {
        InputStream in = new BufferedInputStream(bytes, BUFFER_BYTES);
        if (firstTwoBytes(in) == 0x1F8B) {
            in = new BufferedInputStream(new GZIPInputStream(in, BUFFER_BYTES), BUFFER_BYTES);
        }
        int start = firstTwoBytes(in);
        Charset charset = StandardCharsets.UTF_8;
        if (start == 0xFFFE || (start > 0 && (start & 0xFF) == 0)) {
            charset = StandardCharsets.UTF_16LE;
        } else if (start == 0xFEFF || (start > 0 && start >> 8 == 0)) {
            charset = StandardCharsets.UTF_16BE;
        }
        return new InputStreamReader(in, charset);
    }

    /** Negative if there are fewer. */
    private static int firstTwoBytes(InputStream in) throws IOException {
        in.mark(2);
        int start = (in.read() << 8) | in.read();
        in.reset();
        return start;
    }

    /** How many characters the parser has taken, which is up to a buffer more than it has parsed. */
    long position() {
        return position;
    }

    /** The YAML parser refuses such a character when it fills its buffer, and so cannot say where it is. */
    int lineOfControlCharacter() {
        return lineOfControlCharacter > 0 ? lineOfControlCharacter : line;
    }

    void tokenRead(int line) {
        this.line = line;
        lastToken = position;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int kept = 0;
        while (kept == 0 && length > 0) {
            int count = source.read(buffer, offset, length);
            if (count < 0) {
                return count;
            }
            // Files that were joined with cat have a mark at each seam.
            for (int index = offset; index < offset + count; index++) {
                char character = buffer[index];
                if (character != BYTE_ORDER_MARK) {
                    buffer[offset + kept++] = character;
                }
                if (Character.isISOControl(character)) {
                    noteControl(character);
                }
            }
            advance(count);
        }
        return kept;
    }

    private void noteControl(char character) {
        if (character == '\n') {
            linesRead++;
        } else if (character != '\r' && character != '\t' && lineOfControlCharacter == 0) {
            lineOfControlCharacter = linesRead;
        }
    }

    private void advance(int count) {
        position += count;
        if (position - lastToken > InputLimits.VALUE_CHARACTERS) {
            throw new Malformed(line, InputLimits.exceeded(InputLimits.VALUE_CHARACTERS, "characters in one value"));
        }
        if (position > InputLimits.FILE_CHARACTERS) {
            throw new Malformed(line, InputLimits.exceeded(InputLimits.FILE_CHARACTERS, "characters in one file"));
        }
    }

    /** The stream belongs to whoever opened it. */
    @Override
    public void close() {}
}
