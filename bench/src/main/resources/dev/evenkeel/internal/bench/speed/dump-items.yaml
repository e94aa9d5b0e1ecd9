# One item of each kind in a generated dump. Words in capitals are replaced by numbers.
Node:
  apiVersion: v1
  kind: Node
  metadata:
    labels: {kubernetes.io/hostname: node-NODE, kubernetes.io/os: linux, topology.kubernetes.io/zone: zone-ZONE}
    name: node-NODE
    resourceVersion: "1"
    uid: node-NODE
  status:
    allocatable: {cpu: 63770m, memory: 250Gi, pods: "110"}
Service:
  apiVersion: v1
  kind: Service
  metadata: {name: app-APP, namespace: shop, resourceVersion: "1", uid: service-APP}
  spec: {externalTrafficPolicy: Local, ports: [{port: 80, targetPort: http}], selector: {app: app-APP}, type: LoadBalancer}
Pod:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations: {prometheus.io/port: "9090", prometheus.io/scrape: "true"}
    creationTimestamp: "2026-01-02T03:04:05Z"
    generateName: app-APP-5d8f7c9b64-
    labels: {app: app-APP, pod-template-hash: 5d8f7c9b64}
    name: app-APP-5d8f7c9b64-SERIAL
    namespace: shop
    ownerReferences:
      - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: app-APP-5d8f7c9b64, uid: set-APP}
    resourceVersion: "1SERIAL"
    uid: 3f2b6c1e-8a47-4d09-b5e3-SERIAL
  spec:
    containers:
      - env: [{name: LOG_LEVEL, value: info}, {name: UPSTREAM, value: "http://store.shop.svc:8080"}]
        image: example.com/shop/app:1.4.2
        imagePullPolicy: IfNotPresent
        lifecycle: {preStop: {exec: {command: [sh, -c, sleep 20]}}}
        name: app
        ports: [{containerPort: 8080, name: http, protocol: TCP}, {containerPort: 9090, name: metrics, protocol: TCP}]
        readinessProbe: {failureThreshold: 3, httpGet: {path: /ready, port: http, scheme: HTTP}, periodSeconds: 10, timeoutSeconds: 1}
        resources: {limits: {memory: 512Mi}, requests: {cpu: 250m, memory: 256Mi}}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts: [{mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-SERIAL, readOnly: true}]
    dnsPolicy: ClusterFirst
    nodeName: node-NODE
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
      - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
      - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
    volumes:
      - name: kube-api-access-SERIAL
        projected:
          defaultMode: 420
          sources:
            - serviceAccountToken: {expirationSeconds: 3607, path: token}
            - configMap: {items: [{key: ca.crt, path: ca.crt}], name: kube-root-ca.crt}
  status:
    conditions:
      - {lastProbeTime: null, lastTransitionTime: "2026-01-02T03:04:05Z", status: "True", type: Initialized}
      - {lastProbeTime: null, lastTransitionTime: "2026-01-02T03:04:15Z", status: "True", type: Ready}
      - {lastProbeTime: null, lastTransitionTime: "2026-01-02T03:04:15Z", status: "True", type: ContainersReady}
      - {lastProbeTime: null, lastTransitionTime: "2026-01-02T03:04:05Z", status: "True", type: PodScheduled}
    containerStatuses:
      - allocatedResources: {cpu: 250m, memory: 256Mi}
        containerID: containerd://SERIAL
        image: example.com/shop/app:1.4.2
        name: app
        ready: true
        resources: {limits: {memory: 512Mi}, requests: {cpu: 250m, memory: 256Mi}}
        restartCount: 0
        state: {running: {startedAt: "2026-01-02T03:04:07Z"}}
    phase: Running
    qosClass: Burstable
    startTime: "2026-01-02T03:04:05Z"
