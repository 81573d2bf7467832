{{- if .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "loam.metadata" . }}
spec:
  podSelector:
    matchLabels:
      {{- include "loam.labels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: 8080
  egress:
    # Name servers are often on a link-local address.
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    - to:
        - namespaceSelector: {}
        - ipBlock:
            cidr: 0.0.0.0/0
            except: {{ toJson .Values.networkPolicy.blockedIPv4 }}
        - ipBlock:
            cidr: ::/0
            except: {{ toJson .Values.networkPolicy.blockedIPv6 }}
{{- end }}
