# Run: evenkeel audit karpenter-disrupted.yaml
# Right: the controller deregisters n3: peak 1.50 and excluded-node
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: zone-a}}, spec: {providerID: 'aws:///z/n1'}, status: {allocatable: {cpu: '8', memory: 32Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: zone-a}}, spec: {providerID: 'aws:///z/n2'}, status: {allocatable: {cpu: '8', memory: 32Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: zone-a}}, spec: {taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}], providerID: 'aws:///z/n3'}, status: {allocatable: {cpu: '8', memory: 32Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: gw}, spec: {replicas: 3, selector: {matchLabels: &id001 {app: gw}}, template: {metadata: {labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: &id002 [{name: main, image: example.invalid/gw, ports: [{containerPort: 8080}], lifecycle: {preStop: {sleep: {seconds: 150}}}}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-0, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: n1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-1, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: n2}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-2, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: n3}}
- {apiVersion: v1, kind: Service, metadata: {name: gw, annotations: {service.beta.kubernetes.io/aws-load-balancer-type: external, service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: instance}}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, selector: {app: gw}, ports: [{port: 80, targetPort: 8080}]}}
