package dev.evenkeel.internal.plan;

import dev.evenkeel.internal.state.NodeSlot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece on a node, or on none. */
public record Position(Piece piece, @Nullable NodeSlot node) {

    static Position of(Piece piece) {
        return new Position(piece, piece.node());
    }

    /** Where the pieces are now. */
    static List<Position> of(List<Piece> pieces) {
        return pieces.stream().map(Position::of).toList();
    }
}
