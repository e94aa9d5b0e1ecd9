package dev.evenkeel.api;

/** Pods counted by topology domain. The view is live, and every method takes constant time. */
public interface Counts {

    /** The pods in the node's domain; 0 if it has none. */
    int at(NodeState node);

    /** Whether the node has a domain and is in scope, so that a matching pod on it would be counted. */
    boolean covers(NodeState node);

    /** Whether the node is the only one in its domain. */
    boolean isolates(NodeState node);

    int total();

    int domains();

    /** The count in the emptiest domain; 0 without domains. */
    int min();

    int max();
}
